"""Tell from a name, such as `DB_PASSWORD_ADMIN` or `sortKey`, what its value could be."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache

# Lower-case text with none of these in it has no such name.
HINT = (
    "pass|pw|psk|secret|token|key|cred|auth|bearer|sess|cookie|sig|salt|seed|log ?in|encrypt|appid"
    "|kennwort"
)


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
