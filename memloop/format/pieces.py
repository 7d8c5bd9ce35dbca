"""Cut a page into pieces: for a merge to compare, or for an archive to be rolled."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from memloop.format import comment
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.format.slots import Shape, Slot, as_part
from memloop.markdown.outline import Block
from memloop.markdown.splice import WALL, line_ending
from memloop.model import Entry, MemoryFile, Schema, context
from memloop.model.schema import section_key
from memloop.text import plain, words

TOP = "top"  # the key of the place above every heading, and before every piece
_NO_SCHEMA = Schema([], {}, [])
PART_CHARS = 100_000


class Piece:
    """An entry, a heading, or any other block. Its key is the same in every version."""

    def __init__(
        self, file: MemoryFile, block: Block, slot: Slot | None, gap: str, text: str
    ) -> None:
        self._file = file
        self.block = block
        self.slot = slot
        self.gap = gap  # the blank lines before it
        self.text = text
        self.level = block.level  # of a heading
        self.is_item = slot is not None and slot.shape is Shape.ITEM
        self.key: Hashable = None
        self.previous: Piece | None = None
        self.above: Piece | None = None  # its heading
        self.leads: list[Piece] = []  # the sentences that introduce it

    @cached_property
    def entry(self) -> Entry:
        assert self.slot
        return read_entry(self._file, self.slot, _NO_SCHEMA)

    @cached_property
    def stated(self) -> Entry:
        """What its comment says, if it has one."""
        found = comment.PATTERN.search(self.text)
        return comment.read(found) if found else Entry()

    @cached_property
    def words(self) -> str:
        """What it says, whatever its bullet, wrapping and comment."""
        if self.level:
            return section_key(self.block.title) + "".join(filter(str.isdigit, self.block.title))
        return self.entry.wording if self.slot else plain.one_line(self.text)

    @property
    def heading(self) -> Hashable:
        return self.above.key if self.above else TOP

    @property
    def follows(self) -> Hashable:
        return self.previous.key if self.previous else TOP

    @property
    def may_open(self) -> bool:
        """Whether it changes what an entry that is put after it means."""
        if self.slot:
            return self.slot.is_lead
        return self.block.kind == "rule" or self.text.strip() == WALL


class Version:
    def __init__(self, file: MemoryFile, source: str, base: Version | None = None) -> None:
        page = Page(file, plain.with_newlines(source).removeprefix("\ufeff"))
        self.slots = [slot for slot in page.slots if slot.start >= page.body_start]
        pieces = _linked(list(_cut(page, self.slots)))
        if base:
            _recognise(pieces, list(base.pieces.values()))
        repeats: Counter[Hashable] = Counter()
        self.headings: list[Hashable] = []
        self.below: dict[Hashable, list[Hashable]] = defaultdict(list)  # by heading
        for number, piece in enumerate(pieces):
            if not base:
                piece.key = number
            elif piece.key is None:  # what both sides have added gets one key
                name = piece.heading, piece.level, piece.stated.id or piece.words
                repeats[name] += 1
                piece.key = name, repeats[name]
            (self.headings if piece.level else self.below[piece.heading]).append(piece.key)
        self.pieces: dict[Hashable, Piece] = {piece.key: piece for piece in pieces}


def _cut(page: Page, slots: list[Slot]) -> Iterator[Piece]:
    by_start = {slot.start: slot for slot in slots}
    blocks = {block.start: block for block in page.blocks}
    blocks.update((slot.start, Block("entry", slot.start, slot.end)) for slot in slots)
    if front_matter := page.source[: page.body_start].rstrip():
        blocks[0] = Block("front matter", 0, len(front_matter) + 1)
    done = 0
    for start, block in sorted(blocks.items()):
        if start >= done:  # or else it is inside an entry
            text = page.source[start : block.end].removesuffix("\n") + "\n"
            yield Piece(page.file, block, by_start.get(start), page.source[done:start], text)
            done = block.end


def _linked(pieces: list[Piece]) -> list[Piece]:
    """Tell each piece what it follows, and what it stands under."""
    open_headings: list[Piece] = []
    leads: dict[str, Piece] = {}
    for previous, piece in zip([None, *pieces], pieces):
        while piece.level and open_headings and open_headings[-1].level >= piece.level:
            open_headings.pop()
        piece.previous = previous
        piece.above = open_headings[-1] if open_headings else None
        if piece.level:
            open_headings.append(piece)
        elif piece.slot:
            piece.leads = [leads[part] for part in piece.slot.context if part in leads]
            if piece.slot.is_lead:
                leads[as_part(piece.entry.text)] = piece
    return pieces


def _recognise(pieces: list[Piece], base: list[Piece]) -> None:
    """Give each piece the key of the one that it was in the base, by the surest signs first."""
    left = {piece.key: piece for piece in base}

    def pair_by(sign: Callable[[Piece], Hashable]) -> None:
        having = defaultdict(list)
        for old in reversed(left.values()):
            having[sign(old)].append(old)
        for piece in (piece for piece in pieces if piece.key is None):
            alike = having[sign(piece)]
            if alike and _may_be(piece, alike[-1]):
                piece.key = left.pop(alike.pop().key).key

    pair_by(lambda piece: (piece.above and piece.above.words, piece.text))
    pair_by(lambda piece: piece.entry.id if piece.slot else piece)
    pair_by(lambda piece: (piece.level, piece.words))
    for piece in (piece for piece in pieces if piece.key is None and not piece.level):
        if old := _reworded(piece, list(left.values())):
            piece.key = left.pop(old.key).key
    for piece in reversed(pieces):  # a renamed heading is known by what is under it
        old_heading = base[piece.key].heading if isinstance(piece.key, int) else None
        if piece.above and piece.above.key is None and old_heading in left:
            piece.above.key = left.pop(old_heading).key


def _may_be(piece: Piece, old: Piece) -> bool:
    ids = {piece.stated.id, old.stated.id} - {""}
    return len(ids) < 2 and piece.block.kind == old.block.kind


def _reworded(piece: Piece, candidates: list[Piece]) -> Piece | None:
    """Find the piece that this is a hand edit of: it has most of its words, or its place."""
    if piece.slot and piece.slot.was_saved:
        return None

    def likeness(old: Piece) -> float:
        if not piece.slot and piece.follows == old.follows:
            return 1
        texts = (each.entry.statement if each.slot else each.words for each in (piece, old))
        ours, theirs = (set(words.tokens(text)) for text in texts)
        return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)

    section = piece.above and piece.above.words
    near = [old for old in candidates if (old.above and old.above.words) == section]
    best = max((old for old in near if _may_be(piece, old)), key=likeness, default=None)
    return best if best and likeness(best) > 0.5 else None


def cut(page: Page) -> list[str]:
    """Return texts that hold all of the page's, each opening with the headings that it is under."""
    newline = line_ending(page.source)
    texts = []
    start, opening = 0, ""
    for part in page.parts:
        for slot in part.slots:
            if slot.start - start > PART_CHARS and _stands_alone(slot):
                texts.append(opening + page.source[start : slot.start])
                headings = [(1, "Archive"), (part.level, part.heading), (3, slot.group)]
                lines = (f"{'#' * level} {title}" for level, title in headings if title)
                start, opening = slot.start, "".join(line + 2 * newline for line in lines)
    return [*texts, opening + page.source[start:]]


def _stands_alone(slot: Slot) -> bool:
    """Tell whether an entry means the same with nothing above it but its two headings."""
    return slot.context in ((), (context.part(slot.group),)) and not slot.is_indented
