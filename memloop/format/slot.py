"""Where one entry is in a file, and how to part entries that a union merge ran together."""

from __future__ import annotations

import re
from hashlib import blake2b
from typing import NamedTuple

from memloop.format import comment

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Slot(NamedTuple):
    """The shape is item, prose, or record (a `### time — title` block)."""

    start: int
    end: int
    shape: str
    heading: str
    group: str
    raw: str
    spliced: bool = False  # only the end of an entry
    borrowed: str = ""  # first lines that it shares with another copy, and that are not in its span
    heading_repeats: bool = False
    nth: int = 0  # how many blocks of prose with the same text come before it in its section

    @property
    def digest(self) -> str:
        """Names the slot for as long as neither its text nor its headings change."""
        named = f"{self.heading}\n{self.heading_repeats}{self.nth} {self.group}\n{self.raw}"
        return blake2b(named.encode(), digest_size=8).hexdigest()

    @property
    def id(self) -> str:
        found = comment.PATTERN.search(self.raw)
        return found[1] if found else ""


def parted(source: str, slot: Slot) -> list[Slot]:
    """One slot for each comment in the block: an entry ends with the line that has its comment."""
    if slot.raw.count("<!-- id:") < 2:
        # memloop never indents an entry, so an indented one is the end of another.
        is_torn = source.startswith("  ", slot.start) and " at:" in slot.raw and bool(slot.id)
        return [slot._replace(spliced=True) if is_torn else slot]
    lines = _LINE.finditer(source, slot.start, slot.end)
    cuts = [line.end() for line in lines if comment.PATTERN.search(line[0])][:-1]
    pieces = []
    for start, end in zip([slot.start, *cuts], [*cuts, slot.end]):
        raw = source[start:end].strip()
        is_whole = start == slot.start or (slot.shape == "prose" and "\n" not in raw)
        pieces.append(slot._replace(start=start, end=end, raw=raw, spliced=not is_whole))
    return pieces


def completed(source: str, tail: Slot, whole: Slot | None) -> Slot:
    """Two branches that each stamp a long entry differ only in its last line, so a merge repeats just that."""
    typed = source[tail.start : tail.end].rstrip()
    head = _LINE.findall(source, whole.start, whole.end)[: -len(_LINE.findall(typed))] if whole else []
    if not head or not whole:
        return tail
    borrowed = "".join(head)
    return tail._replace(raw=(borrowed + typed).strip(), shape=whole.shape, spliced=False, borrowed=borrowed)
