"""Find the sections and entries of one memory file."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from memloop.format import comment, names
from memloop.format.schema import section_key
from memloop.format.slot import Slot, completed, parted
from memloop.markdown.outline import Block, outline
from memloop.markdown.splice import WALL, Edit, apply
from memloop.text import dates

RECORD_TITLE = re.compile(rf"({dates.MOMENT})(?:\s*[—–:-]+\s*|\s+|$)(.*)")
LOG, ARCHIVE = section_key(names.LOG_SECTION), section_key(names.ARCHIVE_SECTION)
_PLACEHOLDER = re.compile(r"(?:[-*+] )?[_*]\(?(?:None yet|Not yet set)[^\n]*[_*]")
_EMPTY_ITEM = re.compile(r"(?:[-*+]|\d+[.)])(?:\s+\[ \])?(?:\s+<!--[^>]*-->)?")
_COMPACTION_MARKER = re.compile(r"###[^\n]*compaction \(\w+\)")
_OPENS_REGION = re.compile(r"\b(?:begin|start)\b", re.I)


class Part:
    """A section's heading and what follows it, up to the next section."""

    def __init__(self, heading: str, level: int, start: int, body: int) -> None:
        self.heading, self.level, self.start = heading, level, start
        self.key = section_key(heading)
        self.slots: list[Slot] = []
        self.placeholders: list[Block] = []
        self.own_end = body  # where its content ends, before any subheading
        self.end = body


class Page:
    def __init__(self, name: str, source: str) -> None:
        self.name, self.source = name, source
        self.blocks = outline(source)
        top = self.blocks[0].start if self.blocks else len(source)
        self.parts = [Part("", 0, top, top)]
        self._group = ""
        self._prose: Counter[tuple[str, str]] = Counter()
        at = 0
        while at < len(self.blocks):
            at = self._take(at)
        self._note_merge_damage()
        self.slots = [slot for part in self.parts for slot in part.slots]

    def text(self, block: Block) -> str:
        return self.source[block.start : block.end].strip()

    def line_at(self, offset: int) -> int:
        return self.source.count("\n", 0, offset) + 1

    def unshared(self) -> Page:
        """The page with each entry written out whole, so that one can be edited without the others."""
        edits = [Edit(slot.start, slot.start, slot.borrowed) for slot in self.slots if slot.borrowed]
        return Page(self.name, apply(self.source, edits)) if edits else self

    def _take(self, at: int) -> int:
        """File the block at this index, and any that belong with it; return the index after them."""
        block, part, last = self.blocks[at], self.parts[-1], at
        if block.kind == "heading" and self._is_record(block):
            last = self._record_end(at)
            self._add("record", block.start, self.blocks[last].end)
        elif block.kind == "heading" and (block.level <= 2 or part.level != 2):
            self.parts.append(Part(block.title, block.level, block.start, block.end))
            self._group = ""
            return at + 1
        elif block.kind == "heading":
            self._group = block.title
        elif block.kind in ("item", "prose"):
            last = at + self._has_comment_below(at)
            self._add(block.kind, block.start, self.blocks[last].end)
        elif block.kind == "rule" or (block.kind == "comment" and _OPENS_REGION.search(self.text(block))):
            return at + 1  # these belong to what follows, so new entries go before them
        part.end = self.blocks[last].end
        if not self._group:
            part.own_end = part.end
        return last + 1

    def _is_record(self, block: Block) -> bool:
        if block.level != 3 or self.name not in (names.CONTEXT, names.ARCHIVE):
            return False
        key, timed = self.parts[-1].key, RECORD_TITLE.fullmatch(block.title)
        if self.name == names.ARCHIVE:
            return bool(timed and len(timed[1]) > 10)
        return key == LOG or bool(key == ARCHIVE and timed)

    def _record_end(self, first: int) -> int:
        last = first
        for at in range(first + 1, len(self.blocks)):
            block, text = self.blocks[at], self.text(self.blocks[at])
            if (block.kind == "heading" and block.level <= 3) or text == WALL:
                break
            if block.kind == "item" and comment.PATTERN.search(text):
                break  # a retired bullet, not a line of this record's body
            if block.kind not in ("rule", "comment") or comment.PATTERN.search(text):
                last = at
        return last

    def _has_comment_below(self, at: int) -> bool:
        below = self.blocks[at + 1 : at + 2]
        if not below or below[0].kind != "comment" or "<!-- id:" in self.text(self.blocks[at]):
            return False
        return comment.PATTERN.fullmatch(self.text(below[0])) is not None

    def _add(self, shape: str, start: int, end: int) -> None:
        part, raw = self.parts[-1], self.source[start:end].strip()
        if "<!-- id:" not in raw:
            if _PLACEHOLDER.fullmatch(raw):
                part.placeholders.append(Block(shape, start, end))
                return
            if _EMPTY_ITEM.fullmatch(raw) or (shape == "record" and _COMPACTION_MARKER.fullmatch(raw)):
                return
        slot = Slot(start, end, shape, part.heading, self._group, raw)
        if shape == "prose" and "<!-- id:" not in raw:  # a repeated bullet is one fact, but steps do repeat
            slot = slot._replace(nth=self._prose[part.key, raw])
            self._prose[part.key, raw] += 1
        part.slots += parted(self.source, slot)

    def _note_merge_damage(self) -> None:
        slots = [slot for part in self.parts for slot in part.slots]
        whole = {s.id: s for s in slots if not s.spliced} if any(slot.spliced for slot in slots) else {}
        seen = Counter(part.key for part in self.parts if self.name == names.MEMORY)
        for part in self.parts:
            if whole:
                part.slots = [completed(self.source, s, whole.get(s.id)) if s.spliced else s for s in part.slots]
            if seen[part.key] > 1:
                part.slots = [slot._replace(heading_repeats=True) for slot in part.slots]


@lru_cache(maxsize=4)
def read_page(name: str, source: str) -> Page:
    """Cached, because a write parses its result to check it and the index then needs the same parse."""
    return Page(name, source)
