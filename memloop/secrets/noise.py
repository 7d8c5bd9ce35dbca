"""Find any value that looks generated, and is not plainly a hash or an id."""

import re
from collections.abc import Iterator

from memloop.secrets import values
from memloop.secrets.values import Finding

_LONG_WORD = r"[A-Za-z0-9+/_-]{16,}={0,2}"
# A name with its value: on a line of their own, or anywhere if it is a shell's variable.
_SETTINGS = (
    r"""(?m)^[ \t>-]*["']?([A-Za-z_][\w.-]{1,80})["']?(?:=| = |: )(\S{6,2000})[ \t\r]*$""",
    r"\b([A-Z][A-Z\d_]{2,80})=(\S{6,2000})",
)
_HEX = r"(?i)[0-9a-f-]+"
_PLAIN_NAME = r"[/_-]*(?:[A-Z]?[a-z]{1,15}[/_-]+)+[A-Z]?[a-z]{0,15}"  # as most long words are
_HASH_IN_A_PATH = r"(?:^|/)[0-9a-f]{7,}(?:[/-]|$)"
_ID = r"(?:sha\d+-|(?:toolu|msg|req|call|resp|run|job|cus|evt|pk|PR|PRRC|PRRT|IC)_)"


def find(text: str) -> Iterator[Finding]:
    for found in re.finditer(_LONG_WORD, text):
        if re.fullmatch(_PLAIN_NAME, found[0]) or re.match(_ID, found[0]):
            continue
        if not _is_labelled_public(text[max(found.start() - 40, 0) : found.start()]):
            yield from _generated_parts(found[0], found.start())
    for pattern in _SETTINGS:
        for found in re.finditer(pattern, text):
            yield from _in_setting(found[1], found[2], found.start(2))


def _generated_parts(word: str, start: int) -> Iterator[Finding]:
    """Yield all of a generated word; or, of a path or a long name, the parts that are."""
    if re.fullmatch(_HEX, word):
        return
    if _is_generated(word) and not re.search(_HASH_IN_A_PATH, word):
        yield _finding(start, word)
        return
    for part in re.finditer(r"[A-Za-z0-9]{16,}", word):
        if _is_generated(part[0]) and not re.fullmatch(_HEX, part[0]):
            yield _finding(start + part.start(), part[0])


def _in_setting(name: str, value: str, start: int) -> Iterator[Finding]:
    """Look closer at a line of a `.env` file or a manifest, where short and hex values count."""
    if values.is_label_of_public_value(name) and "://" not in value:
        return
    is_variable = name.isupper()
    for part in re.finditer(r"""[^\s:/|,;="']{6,}""", value):
        is_noise = _is_generated(part[0]) and (is_variable or not re.fullmatch(_HEX, part[0]))
        is_password = is_variable and values.holds(name) and values.looks_chosen(part[0])
        if (is_noise or is_password) and not values.is_placeholder(part[0]):
            yield _finding(start + part.start(), part[0])


def _is_generated(word: str) -> bool:
    """Tell noise from names. Noise that can be read aloud still has too many short pieces."""
    if len(word) < 10 or len(re.findall("[_/-]", word)) > len(word) / 7:
        return False
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", word)
    if not any(map(str.isalpha, pieces)) or (word.isalpha() and len(pieces) < len(word) / 4):
        return False
    numbers_inside = re.findall(r"(?<=[A-Za-z])\d+(?=[A-Za-z])", word)
    return len(pieces) >= len(word) / 3 or len(numbers_inside) >= 2 or values.is_random(word)


def _is_labelled_public(before: str) -> bool:
    label = re.search(
        r"(?i)(?:\b|_)(id|sha\d*|hash|digest|commit|checksum|h1|etag)\W{1,4}$", before
    )
    return label is not None


def _finding(start: int, value: str) -> Finding:
    return Finding(start, start + len(value), "secret", is_certain=False)
