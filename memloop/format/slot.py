"""Where one entry is in a file, and how to part entries that a union merge ran together."""

from __future__ import annotations

import re
from hashlib import blake2b
from typing import NamedTuple

from memloop.format import comment
from memloop.markdown.splice import LINE
from memloop.model.context import Context
from memloop.records import Word

# A typed entry that memloop has stamped may have its day there, but never a time.
_SAVED = re.compile(rf"{comment.OPENING}\S+ at:(?:\S+T|\S+ by:)")


class Shape(Word):
    ITEM = "item"  # of a list
    PROSE = "prose"  # a paragraph, table, quote or code block
    RECORD = "record"  # a `### time — title` heading and what follows it


class Slot(NamedTuple):
    start: int
    end: int
    shape: Shape
    heading: str
    group: str
    raw: str
    is_spliced: bool = False  # it is only the end of an entry
    borrowed: str = ""  # first lines that it shares with another copy, outside its own span
    heading_repeats: bool = False
    twins_before: int = 0  # places with the same text, earlier in its section
    is_indented: bool = False
    context: Context = ()
    is_lead: bool = False  # all of it is a part of the context of what follows

    @property
    def digest(self) -> str:
        """Name the slot by all that its entry is read from, which is every field but its span."""
        _, _, *content = self
        return blake2b(repr(content).encode(), digest_size=8).hexdigest()

    @property
    def id(self) -> str:
        found = comment.PATTERN.search(self.raw)
        return found[1] if found else ""

    @property
    def was_saved(self) -> bool:
        """Whether memloop wrote it, rather than a person."""
        return " at:" in self.raw and _SAVED.search(self.raw) is not None


def parted(source: str, block: Slot) -> list[Slot]:
    """One slot for each comment in the block: an entry ends with the line that has its comment."""
    if block.raw.count(comment.OPENING) < 2:
        # memloop never indents an entry, so an indented one is the end of another.
        if source.startswith("  ", block.start) and block.was_saved:
            return [block._replace(is_spliced=True)]
        return [block]
    lines = LINE.finditer(source, block.start, block.end)
    cuts = [line.end() for line in lines if comment.PATTERN.search(line[0])][:-1]
    slots = []
    for start, end in zip([block.start, *cuts], [*cuts, block.end]):
        raw = source[start:end].strip()
        is_whole = start == block.start or (block.shape is Shape.PROSE and "\n" not in raw)
        slots.append(block._replace(start=start, end=end, raw=raw, is_spliced=not is_whole))
    return slots


def completed(source: str, tail: Slot, whole: Slot) -> Slot:
    """The tail, with the first lines of a whole copy of the same entry.

    When two branches each stamp a long entry, only its last line differs, and a merge repeats just
    that line.
    """
    tail_text = source[tail.start : tail.end].rstrip()
    head = LINE.findall(source, whole.start, whole.end)[: -len(LINE.findall(tail_text))]
    if not head:
        return tail
    borrowed = "".join(head)
    raw = (borrowed + tail_text).strip()
    return tail._replace(raw=raw, shape=whole.shape, is_spliced=False, borrowed=borrowed)
