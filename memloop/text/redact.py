"""Replace secrets with a marker.

Every pattern starts at a fixed word or a word boundary and has bounded look-ahead, so time is linear.
"""

from __future__ import annotations

import re

_START = r"(?<![A-Za-z0-9])"
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----BEGIN)[\s\S]){0,20000}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:\s|\\n|^-){1,12}[A-Za-z0-9+/=]{16,})*)"
)
_TOKEN = _START + "(?:{})".format(
    "|".join(
        [
            r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}",
            r"sk-(?=[\w-]{0,60}[A-Z0-9])(?=[\w-]{0,40}[A-Za-z0-9]{12})[\w-]{20,}",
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
_URL_PASSWORD = r"(://[^\s/:@]{0,200}:)([^\s/]{1,300})(?=@[\w\[])"
_HEADER = r"(?i)(\bBearer |\bAuthorization: (?:Basic|token) )((?=[\w.~+/-]{0,80}[\d=])[\w.~+/=-]{16,})"
_SECRET_NAME = (
    r"pass(?:word|wd|phrase)|(?<=[_.-])(?:pass|pwd?)|secret|token|credentials?"
    r"|(?:api|access|account|private|secret|signing|encryption|master|license|auth|app)[_-]?key"
    r"|(?-i:(?<=[A-Z0-9]_)KEY)"
)
_ASSIGNMENT = (
    rf"(?i)((?:{_SECRET_NAME})(?:[_-](?:base|value|prod|live|dev|\d))?[\"']?(?:[ \t]?=[ \t]?|:[ \t]))"
    r"(?!=)(\"[^\"\n]{1,500}\"|'[^'\n]{1,500}'|[^\s\"'`]{1,4000})"
)
# What names a secret, or stands in for one, without being one.
_REFERENCE = (
    r"(?i)\$(?-i:[A-Z_][A-Z0-9_]*\b|[a-z_]+$|[{(])|%\w+%|%s$|<|\{|\[redacted|\*+$|x{3,}$|\.\.\.|…|~?/\w+/|\./"
    r"|(?:os|process|env|settings|config|self|this|secrets|args)\.|[\w.]+[(\[](?:$|[\w.]*[)\]]|[\w.]+$)"
    r"|(?:true|false|none|null|nil|undefined|str|string|required|optional|include|omit|same-origin)$"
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

    def in_url(found: re.Match[str]) -> str:
        return found[0] if re.match(_REFERENCE, found[2]) else found[1] + mark("password")

    def assigned(found: re.Match[str]) -> str:
        quote = found[2][0] if found[2][0] in "\"'" else ""
        value = found[2].strip(quote) if quote else found[2].rstrip(".,;)")
        if not _is_secret(found[1], value, quoted=bool(quote)):
            return found[0]
        return found[1] + found[2].replace(value, mark("secret"), 1)

    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, lambda _: mark("private-key"), text, flags=re.M)
    text = re.sub(_TOKEN, lambda _: mark("token"), text, flags=re.A)
    if "://" in text:
        text = re.sub(_URL_PASSWORD, in_url, text)
    lower = text.lower()
    if "bearer " in lower or "authorization" in lower:
        text = re.sub(_HEADER, lambda found: found[1] + mark("token"), text)
    if any(word in lower for word in ("pass", "pw", "secret", "token", "key", "credential")):
        text = re.sub(_ASSIGNMENT, assigned, text)
    return text, kinds


def scrub(text: str) -> str:
    return redact(text)[0]


def holds_secrets(path: str) -> bool:
    """Whether a file is, by its name, one that people keep secrets in."""
    return re.search(_SECRET_FILE, path.lower()) is not None


def _is_secret(name: str, value: str, *, quoted: bool) -> bool:
    if not value or re.match(_REFERENCE, value):
        return False
    if re.search(r"^KEY", name) and len(value) < 12:  # SORT_KEY=name
        return False
    if name.endswith("=") or (quoted and " " not in value):
        return True
    # `token: expires hourly` and `password = user input` are prose; a secret there looks like noise.
    return len(value) >= 6 and any(map(str.isdigit, value)) and any(map(str.isalpha, value))
