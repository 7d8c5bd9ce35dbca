"""Find where a text repeats words that must not be kept, given only their digests."""

import re
from collections.abc import Iterable
from zlib import crc32

from memloop.secrets.redact import without
from memloop.secrets.values import Finding
from memloop.text import vocabulary
from memloop.text.words import UNSPACED

Digests = set[tuple[int, int]]  # for each run of words, its length and its checksum

# How many words in a row make a repeat. Purged text is looked for in every session, where more is
# shared by chance, and private text only in its own.
PURGED_RUN = 5
_PRIVATE_RUN = 3

_WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+"


def digests(texts: Iterable[str], run: int) -> Digests:
    """Digest each run of so many words. A line with fewer is one run."""
    found = set()
    for line in (line for text in texts for line in text.split("\n")):
        words = re.findall(_WORD, line.lower())
        if length := min(len(words), run):
            found |= {(length, checksum) for checksum in _checksums(words, length)}
    return found


def of_private(texts: list[str]) -> Digests:
    """Digest private text. A name or a number gives it away even by itself."""
    words = (word for text in texts for word in re.findall(r"[^\W_]{3,}", text))
    names = [word for word in words if word[0].isupper() or any(map(str.isdigit, word))]
    return digests([*texts, *names], _PRIVATE_RUN)


def without_echoes(text: str, unwanted: Digests, kind: str) -> str:
    """Replace each repeat with a marker. One of everyday words alone may be chance, and stays."""
    if not unwanted:
        return text
    matches = list(re.finditer(_WORD, text))
    words = [match[0].lower() for match in matches]
    runs = sorted(
        (first, first + length)
        for length in {length for length, _ in unwanted}
        for first, checksum in enumerate(_checksums(words, length))
        if (length, checksum) in unwanted
    )
    findings = [
        Finding(matches[first].start(), matches[end - 1].end(), kind, is_certain=False)
        for first, end in _joined(runs)
        if not all(map(vocabulary.is_everyday, words[first:end]))
    ]
    return without(text, findings)


def _checksums(words: list[str], length: int) -> list[int]:
    starts = range(len(words) - length + 1)
    return [crc32(" ".join(words[at : at + length]).encode("utf-8", "replace")) for at in starts]


def _joined(runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, end in runs:
        if joined and first <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((first, end))
    return joined
