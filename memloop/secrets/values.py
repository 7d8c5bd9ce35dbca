"""Tell whether a name is that of a secret, and whether a value may be one."""

import re
from enum import IntEnum
from functools import lru_cache

from memloop.base import Record

# Lower-case text with none of these in it has no such name.
HINT = (
    "pass|pw|psk|secret|token|key|cred|auth|bearer|sess|cookie|sig|salt|seed|log ?in|encrypt|appid"
    "|kennwort"
)
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_UNSAYABLE = r"[^aeiouy]{5}|[aeiou]{4}|q[^ul]|[jvwx][^aeiouysnrhtpc]|[cfhjkvx]z"
_SHORT_WORDS = frozenset(
    """ai am an api as at aws be by ca cfg ci css csv ctx db dns do ec gcp go id if in io ip is it
    js jwt kms md me ms my no of ok on or os pg pk py qa rs sdk sql src ssh ssl tcp tls tmp to ts
    ui up us vm we xml html http https ctrl cmd""".split()
)

# A variable, a call, a template, a path or a pattern.
_REFERENCE = r"""(?x)
    \$ (?: [A-Z_][A-Z0-9_]*\b | [A-Za-z_]+(?:$|->) | [{(\d] | env: | [a-z]+[A-Z._]\w*$ ) | \.[*+]
    | %\w+% | %s$ | %\( | [<{\[(`^\\] | \#\{ | [@:&*!][a-z_]+$ | !\w+\s | ~?/\w*(?:/|$) | \.{1,2}/
    | (?![A-Za-z]+\d[a-z]+\() [A-Za-z_][\w.:]* [(\[<] | \w+:// | arn: | [A-Za-z]:\\
    | [a-z_][A-Za-z_]* (?:v\d)? (?:(?:\.|->|::)[A-Za-z_]+)+ !? $ | [\w:-]* \$\{
"""
# A shell's variable whose name has a digit in it, as a password that starts with `$` would too.
_VARIABLE = r"""(?x)
    \\? \${1,2} (?i:env:)?
      (?: \w*_\w* | [A-Za-z]{1,3}\d{0,2}
        | (?i: [a-z\d]* (?:pass|pw|secret|token|key|user|cred) [a-z]* \d{0,2} ) )
      (?: !?$ | [/:.@] )
    | ![A-Za-z_]\w*!$
"""
# A UUID or its start, perhaps after a date.
_SESSION_ID = r"(?i)(?:\d{4}-\d\d-\d\d-)?[0-9a-f]{8}(?:-[0-9a-f]{1,12}){0,4}"
_PLACEHOLDER = r"""(?ix)
    redacted | example | placeholder | dummy | x{4} | \*{3} | \.{3} | … | •
    | (?<![a-z]) (?: your | change[_-]?(?:me|this|it) | replace | insert | enter | todo
        | fake | sample | foo | bar ) (?![a-z])
    | (?:^|[ _-])here(?![a-z]) | ^your | ^x+$ | ^\W+$
"""
# What documentation uses where a password would go, and what is said about one.
_STOCK_WORDS = frozenset(
    """password passwd pass pwd secret token key apikey mypassword mysecret mypass mytoken
    secretpassword true false none null nil undefined yes no on off str string text bytes required
    optional include omit same-origin hidden masked unset empty default test value auto write read
    env stdin prompt bearer basic plain admin root postgres guest user""".split()
)
_ALGORITHM = r"(?i)(?:(?:pbkdf2|pbe)with\w{3,30}|hmac-?(?:sha|md)[\d-]{1,7})$"
_TECHNICAL = r"""(?ix)
    (?: argon2 | bcrypt | scrypt | pbkdf2 | scram | md5 | sha-?\d | base(?:32|64) | aes-?\d | oauth
        | [hre]s(?:256|384|512) | utf-?\d | rsa-?\d | ed25519 | x\.?509 | pkcs | ntlm | tls-?v?\d )
    [\w.-]{0,12} $
    | [\^~<>=v]{0,2} \d+ (?:\.\d+)+ [\w.+-]* $ | \d{4}-\d\d-\d\d | \d{1,5} [a-z%]{0,3} \+? $
    | (?:string|int|id)! $ | (?:ctrl|alt|shift|cmd)\+ | (?:nist|iso|rfc|fips)-?\d
    | \d+-[a-z]+ $ | [\w./-]+ \. (?:pem|key|json|txt|ya?ml|env|py|[jt]s|md|html) $
"""


class Holds(IntEnum):
    NOTHING = 0
    GENERATED = 1  # a secret only if the value is random
    SECRET = 2  # random, or made up by a person
    PASSWORD = 3  # even a plain word


_PASSWORD = (
    r"[a-z]*(?:password|passwd|passphrase|passwort|kennwort)|pwd?|psk"
    r"|(?:require|store|key|db|master|root|admin|user|s?ftp|smtp|mail|ssh)?pass"
)
_SECRET = r"[a-z]*(?:secret|token)|(?:api|access|secret)key|credentials?|creds|bearer"
_GENERATED = (
    r"keys?|auth|authorization|[a-z]*sess(?:ion)?id|session|cookie|sig|signature|salt|seed|login"
    r"|encrypt|appid"
)
_SECRET_KEYS = frozenset(
    "api access secret private signing encryption master license unseal recovery my our".split()
)
# With one of these after it, the name is about a secret, and does not hold one.
_ABOUT = frozenset(
    """file path dir name id ids url uri endpoint length len size ttl header type env var ref hash
    digest policy count limit pattern regex re format algorithm encryption store prefix field label
    expiry expires timeout arn version mode method provider authentication required enabled reset
    input error message min max fingerprint hint prompt algo alg hasher encoder cipher scheme
    strategy validator generator""".split()
)
# With one of these before it, it is a key or a token of another kind.
_OTHER_KINDS = frozenset(
    """public publishable cache sort partition primary foreign idempotency storage object row
    routing host site page next continuation cursor pad eos bos unk cancel cancellation color design
    unexpected first second proxy forgot recv""".split()
)


@lru_cache(maxsize=1024)
def holds(name: str) -> Holds:
    words = _words(name)
    if name in ("PWD", "OLDPWD", "PASS") or not words or words[-1] in _ABOUT:
        is_session = words[-2:] == ["session", "id"]
        return Holds.GENERATED if is_session else Holds.NOTHING
    found = Holds.NOTHING
    for at, word in enumerate(words):
        before = words[at - 1] if at else ""
        if before not in _OTHER_KINDS or word.startswith("passw"):
            found = max(found, _held_by_word(word, before))
    return found


def is_of_a_session(name: str) -> bool:
    """Tell whether a name could hold a secret only because it has the word "session" in it."""
    words = _words(name)
    return "session" in words and not holds(" ".join(word for word in words if word != "session"))


def is_label_of_public_value(word: str) -> bool:
    """Tell whether a random value that follows this word is an id or a digest."""
    words = _words(word)
    public = {"commit", "sha", "checksum", "etag", "integrity", "request", "trace", "keys", "uuid"}
    return bool(words) and (words[-1] in _ABOUT | public or not _OTHER_KINDS.isdisjoint(words))


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _held_by_word(word: str, before: str) -> Holds:
    if re.fullmatch(_PASSWORD, word) and not word.endswith("bypass"):
        return Holds.PASSWORD
    if re.fullmatch(_SECRET, word) or (word == "key" and before in _SECRET_KEYS):
        return Holds.SECRET
    return Holds.GENERATED if re.fullmatch(_GENERATED, word) else Holds.NOTHING


class Finding(Record):
    start: int
    end: int
    kind: str  # private-key, token, password or secret
    is_certain: bool  # or else a good guess, which is no ground for rewriting what a person typed


def is_placeholder(value: str) -> bool:
    """Tell whether it names a secret, or holds its place, without being one."""
    if re.match(_ALGORITHM, value):
        return True
    if is_random(value):  # which can start like anything, and can hold any short word
        return re.search(r"(?i)example|x{6}|your_|\.{3}", value) is not None
    return bool(
        value.lower() in _STOCK_WORDS
        or re.match(_REFERENCE, value)
        or re.match(_VARIABLE, value)
        or re.search(_PLACEHOLDER, value)
        or re.match(_TECHNICAL, value)
    )


def is_random(value: str) -> bool:
    """Tell whether a value was generated. Such a value has few pieces that can be read aloud."""
    if len(value) < 10 or not re.fullmatch(r"[A-Za-z0-9+/=_.~%-]+", value):
        return False
    if re.fullmatch(_UUID, value) or re.fullmatch(r"(?=.*\d)(?=.*[a-f])[0-9a-f.]{16,}", value):
        return len(set(value)) > 6
    if re.fullmatch(r"[a-z]+(?:[-_.][a-z]+)+", value):
        return False
    return _is_unreadable(value[:200])


def _is_unreadable(value: str) -> bool:
    letters = list(filter(str.isalpha, re.findall(_PIECE, value)))
    readable = sum(len(piece) for piece in letters if _is_readable(piece))
    is_mostly_unreadable = readable < 0.62 * sum(map(len, letters))
    separators = len(re.findall("[_./-]", value))
    return len(letters) >= 3 and is_mostly_unreadable and separators <= len(value) / 7


def is_session_id(value: str) -> bool:
    """Tell whether it has the form in which hosts, and memloop, name an agent's session."""
    return re.fullmatch(_SESSION_ID, value) is not None


def has_random_part(value: str) -> bool:
    return is_random(value) or any(map(is_random, re.findall(r"[A-Za-z0-9]{16,}", value)))


def looks_chosen(value: str) -> bool:
    """Tell whether a value looks like a made-up password: letters, with a digit or a sign."""
    if len(value) < 6 or " " in value or not re.search("[A-Za-z]", value):
        return False
    return re.search(r"[\d!@#$%^&*+]", value) is not None


def is_identifier(value: str) -> bool:
    """Tell whether a value looks like a variable: `db_password`, `userInput` or `API_TOKEN`."""
    if not re.fullmatch(r"[A-Za-z_.-]+\d?", value):
        return False
    has_parts = "_" in value or re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)+", value) is not None
    return (
        has_parts or re.search(r"(?i)(?:token|password|passwd|secret|key)s?\d?$", value) is not None
    )


def _is_readable(piece: str) -> bool:
    word = piece.lower()
    if word in _SHORT_WORDS:
        return True
    if len(word) < 3 or not re.search("[aeiouy]", word):
        return False
    is_short_shout = piece.isupper() and len(piece) < 5  # as noise has by chance
    return not is_short_shout and not re.search(_UNSAYABLE, word)
