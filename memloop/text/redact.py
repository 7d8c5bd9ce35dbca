"""Replace secrets with a marker.

Every pattern starts at a word or a boundary and has bounded look-ahead, so time is linear.
"""

from __future__ import annotations

import re

_KEY_LINE = "-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
# A body never crosses a bullet, heading or comment, so two mentions are not one key.
_PRIVATE_KEY = (
    _KEY_LINE.format("BEGIN")
    + r"(?:(?:(?!-----BEGIN|\n- \S|\n#|<!--| [a-z]{2,4} )[\s\S]){0,20000}?"
    + _KEY_LINE.format("END")
    + r"|(?:(?:\s|\\n|^-){1,12}[A-Za-z0-9+/=]{16,})+)"
)
_TOKEN = r"(?<![A-Za-z0-9])(?:{})".format(
    "|".join(
        [
            r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}",
            r"sk-(?=[\w-]{0,40}[A-Za-z0-9]{20}|[\w-]{0,60}[A-Z])[\w-]{20,}",
            r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}",
            r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt)-[\w-]{16,}",
            r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])",
            r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",
            r"(?:xox[abeprs]|xapp)-[\w-]{10,}",
            r"(?<=hooks\.slack\.com/services/)[\w/]{20,}|(?<=discord\.com/api/webhooks/)[\w/-]{30,}",
            r"(?:npm|hf|gsk|r8|shpat|shpss|sbp|dop_v1|lin_api|ntn)_[A-Za-z0-9]{28,}",
            r"pypi-Ag[\w-]{30,}|(?:xai|pplx)-[A-Za-z0-9]{30,}|hvs\.[\w-]{24,}|dckr_pat_[\w-]{20,}",
            r"SG\.[\w-]{16,100}\.[\w-]{16,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}|\d{8,10}:AA[\w-]{30,}",
            r"(?<!-)(?<!_)eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}",
        ]
    )
)
# In each of these, the first group stays and the second is the secret.
_URL_PASSWORD = r"(://[^\s/:]{0,200}:)(?!\d{1,5}[/?#])([^\s/]{1,300}|[^\s@]{1,100})(?=@[\w\[])"
_HEADER = (
    r"(?i)(\bBearer |\bAuthorization: (?:Basic|token) )((?=[\w.~+/-]{0,80}[\d=])[\w.~+/=-]{16,})"
)
_OPTION = (
    r"(--(?:password|token|secret|api-key) |(?:curl [^\n]{0,200}?-u|--user) [\w.@-]{1,60}:)"
    r"((?=[^\s]{0,40}\d)[^\s\"'`]{6,200})"
)
_NAME = (
    r"pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd?)|secret|token|credentials?"
    r"|(?:api|access|account|private|secret|signing|encryption|master|license|auth|app)[_-]?key"
    r"|(?-i:(?<=[A-Z0-9]_)KEY)"
)
_ASSIGNMENT = (
    rf"(?i)(?P<name>{_NAME})(?:[_-](?:base|value|prod|production|live|dev|staging|test|local|\d))?(?:\\?[\"'`]|\*\*)?"
    r"(?P<sign>(?:: ?str(?:ing)?)?[ \t]{0,20}(?:=>|:=|=(?![=>]))[ \t]{0,20}"
    r"|:(?![:=])\*{0,2}[ \t]{0,20})"
    r"(?:(?P<quote>\\?[\"'`])(?P<quoted>[^\n]{1,500}?)(?P=quote)|(?P<bare>(?:(?!&\w+=)[^\s\"'`]){1,4000}))"
)
# What names a secret, or stands in for one, without being one.
_REFERENCE = (
    r"(?i)\$(?-i:[A-Z_][A-Z0-9_]*\b|[a-z_]+$|[{(])"
    r"|%\w+%|%s$|<|\{|\[redacted|\*+$|x{3,}$|\.\.\.|…|~?/\w+/|\./"
    r"|(?:os|process|env|settings|config|self|this|secrets|args)\.|[\w.]+[(\[](?:$|[\w.]*[)\]]|[\w.]+$)"
    r"|(?:true|false|none|null|nil|undefined|str|string|required|optional|include|omit|same-origin)$"
)
_NOT_SECRET_AFTER = (
    r"(?i)(?:page|pad|[eb]os|unk|max|next|cancel\w{0,6}|first|second|cache|sort|primary|foreign)_?$"
)
_SECRET_FILE = (
    r"(?:^|/)(?:\.env(?:rc|[.-][^/]*)?|id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd)"
    r"|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))?|service[-_]account[^/]*\.json)$"
    r"|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)$"
)


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced, and the kind of each that was found."""
    kinds: list[str] = []

    def mark(kind: str) -> str:
        kinds.append(kind)
        return f"[REDACTED:{kind}]"

    def second_group(pattern: str, kind: str) -> str:
        return re.sub(
            pattern, lambda m: m[0] if re.match(_REFERENCE, m[2]) else m[1] + mark(kind), text
        )

    lower = text.lower()  # the tests on it spare most text the slower patterns
    if "private key" in lower:
        text = re.sub(_PRIVATE_KEY, lambda _: mark("private-key"), text, flags=re.M)
    text = re.sub(_TOKEN, lambda _: mark("token"), text, flags=re.A)
    text = second_group(_URL_PASSWORD, "password") if "://" in lower else text
    text = (
        second_group(_HEADER, "token") if "bearer " in lower or "authorization" in lower else text
    )
    text = second_group(_OPTION, "password") if "--" in lower or "curl " in lower else text
    if any(word in lower for word in ("pass", "pw", "secret", "token", "key", "credential")):
        edges = [0, *(edge for span in _assigned_secrets(text) for edge in span), len(text)]
        kept = [text[start:end] for start, end in zip(edges[::2], edges[1::2])]
        text = kept[0] + "".join(mark("secret") + piece for piece in kept[1:])
    return text, kinds


def scrub(text: str) -> str:
    return redact(text)[0]


def holds_secrets(path: str) -> bool:
    """Whether a file is, by its name, one that people keep secrets in."""
    return re.search(_SECRET_FILE, path.lower()) is not None


def _assigned_secrets(text: str) -> list[tuple[int, int]]:
    pattern, spans, at = re.compile(_ASSIGNMENT), [], 0
    while found := pattern.search(text, at):
        start = found.start("quoted" if found["quote"] else "bare")
        value = found["quoted"] or found["bare"].rstrip(".,;:)")
        at = start  # a value that is no secret may have one inside it
        if _is_secret(found, value, text[max(found.start() - 15, 0) : found.start()]):
            at += len(value)
            spans.append((start, at))
    return spans


def _is_secret(found: re.Match[str], value: str, before: str) -> bool:
    name, sign = found["name"], found["sign"]
    if not value or re.match(_REFERENCE, value):
        return False
    runs = re.findall(r"[^\W_]{6,}", value[:200])
    if " " not in value and (
        any(not run.isalpha() and not run.isdigit() for run in runs)
        or re.match(r"\w+[!@#$%^*]+\w*\d", value[:200])
    ):
        return True  # it looks like noise, whatever it is called
    if re.search(_NOT_SECRET_AFTER, before) or (name == "KEY" and len(value) < 12) or name == "PWD":
        return False
    if found["quote"]:
        return "=" in sign or (" " not in value and found["quote"] != "`")
    if sign == "=":  # but `token=token` passes a variable on
        return name.isupper() or not re.fullmatch(
            r"(?i)[a-z_.]*(?:token|password|secret|key)", value
        )
    # `token: expires hourly` is prose, and `POSTGRES_PASSWORD: word` alone on its line is not.
    ends_line = found.string[found.end() : found.end() + 1] in ("", "\n", "\r")
    return (
        name.isupper()
        and name != "KEY"
        and before.endswith("_")
        and ends_line
        and sign.startswith(":")
    )
