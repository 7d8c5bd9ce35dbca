"""Entry ids: eight characters, random for a saved entry and from its content for any other."""

import os
from hashlib import sha256

PATTERN = r"[A-Za-z0-9][\w.-]{0,63}"
_LETTERS = "abcdefghjkmnpqrstvwxyz"
_SYMBOLS = "0123456789" + _LETTERS


def random_id() -> str:
    return _spell(os.urandom(8))


def derived_id(*parts: str) -> str:
    return _spell(sha256("\0".join(parts).encode("utf-8", "replace")).digest())


def _spell(data: bytes) -> str:
    # A letter and then a digit: never a number or a word, so an id is never taken for either.
    letter = _LETTERS[data[0] % len(_LETTERS)]
    digit = str(data[1] % 10)
    return letter + digit + "".join(_SYMBOLS[byte % 32] for byte in data[2:8])
