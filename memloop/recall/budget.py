"""Lay out a section's entries under their contexts, and divide a budget between the sections."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence

from memloop.errors import MemloopError
from memloop.model import context
from memloop.model.entry import Entry
from memloop.model.sections import Role
from memloop.model.settings import MIN_BRIEF
from memloop.recall.loaded import Loaded
from memloop.text import plain
from memloop.wording.frames import Wording

Measure = Callable[[str], int]

_MAX_MISSES = 8  # entries passed over for their size before a section is given up
_NEWEST_FIRST = str.maketrans("0123456789 ", "9876543210~")

# Until every section has had its turn, a long entry is cut to its first sentence. One that has to
# be followed, or that says where the work stands, is only cut if it is very long.
_LONG = 180
_LONGEST_SENTENCE = 140
_VERY_LONG = 600
_SHORTEST_LINE = 15


class Listing:
    """Its entries come best first, and are read as needed.

    They are shown with the saved ones newest first, and then the typed ones as they were written.
    """

    def __init__(self, title: str, entries: Iterable[Entry], wording: Wording) -> None:
        self.title = title
        self.waiting = iter(entries)
        self.wording = wording
        self.lines: dict[Entry, str] = {}
        self.shortened: dict[Entry, str] = {}  # each with its whole line
        self.used = 0
        self.misses = 0
        self._heading = f"\n## {plain.inline(title, 200)}\n"
        self._order: list[Entry] = []
        self._keys: list[tuple[bool, str]] = []

    @property
    def is_open(self) -> bool:
        return self.misses < _MAX_MISSES

    @property
    def text(self) -> str:
        if not self.lines:
            return ""
        pairs = zip([None, *self._order], self._order)
        lines = (_header(previous, e) + self.laid_out(e, self.lines[e]) for previous, e in pairs)
        return self._heading + "".join(lines)

    def close(self) -> None:
        self.misses = _MAX_MISSES

    def cost(self, entry: Entry, line: str, size: Measure) -> int:
        """Measure what adding an entry costs, with any context that it brings or interrupts."""
        at = bisect(self._keys, self._key(entry))
        previous = self._order[at - 1] if at else None
        cost = size(_header(previous, entry) + self.laid_out(entry, line))
        for following in self._order[at : at + 1]:
            cost += size(_header(entry, following)) - size(_header(previous, following))
        return cost if self.lines else cost + size(self._heading)

    def add(self, entry: Entry, line: str) -> None:
        if entry not in self.lines:
            at = bisect(self._keys, self._key(entry))
            self._keys.insert(at, self._key(entry))
            self._order.insert(at, entry)
        self.lines[entry] = line

    def laid_out(self, entry: Entry, line: str) -> str:
        above, _, _ = context.split_step(entry.context)
        indent = "  " * len(above)
        return indent + line[:-1].replace("\n", "\n" + indent) + "\n"

    def _key(self, entry: Entry) -> tuple[bool, str]:
        if entry.is_typed or entry.context:
            return True, f"{entry.file.name} {entry.position:07}"
        return False, entry.rank.translate(_NEWEST_FIRST)


def _header(previous: Entry | None, entry: Entry) -> str:
    """Write, as nested items, the parts of a context that the entry before has not opened."""
    above, _, _ = context.split_step(entry.context)
    opened = context.split_step(previous.context)[0] if previous else ()
    shared = 0
    while shared < min(len(above), len(opened)) and above[shared] == opened[shared]:
        shared += 1
    lines = (f"{'  ' * depth}- {_as_label(above[depth])}\n" for depth in range(shared, len(above)))
    return "".join(lines)


def _as_label(part: str) -> str:
    """Format a heading as a list label, escaping a leading [ so that it cannot look like an id."""
    text = plain.inline(part, 2 * context.LONGEST_PART)
    if text[-1:].isalnum():
        text += ":"
    return "\\" + text if text.startswith("[") else text


Placement = tuple[Listing, Entry]  # an entry that goes ahead of its turn, and where


def check_budget(budget: int) -> None:
    if budget < MIN_BRIEF:
        raise MemloopError(f"--budget must be at least {MIN_BRIEF}")


class Budget:
    def __init__(
        self, room: int, size: Measure = plain.units, loaded: Loaded | None = None
    ) -> None:
        self._loaded = loaded
        self.room = room
        self._size = size
        self._longest = min(_VERY_LONG, max(room // 4, 120))
        self._said: dict[object, str] = {}  # the id of the entry that was placed, by its substance
        self.repeats: dict[str, str] = {}  # the id of each that was left out, with that of its like

    def spend(self, text: str) -> str:
        self.room -= self._size(text)
        return text

    def grant(self, placements: Iterable[Placement], most: int) -> None:
        floor = max(self.room - most, _SHORTEST_LINE)
        for listing, entry in placements if self.room > floor else ():
            self._place(listing, entry)
            if self.room <= floor:
                break

    def divide(self, listings: Sequence[Listing]) -> None:
        """Give the next entry to the section that has had least, then make shortened ones whole."""
        while takers := [listing for listing in listings if listing.is_open]:
            self._offer(min(takers, key=lambda listing: listing.used))
        for listing in listings:
            self._make_whole(listing)

    def _make_whole(self, listing: Listing) -> None:
        for entry, whole in list(listing.shortened.items()):
            extra = self._size(listing.laid_out(entry, whole))
            extra -= self._size(listing.laid_out(entry, listing.lines[entry]))
            if self._put(listing, entry, whole, extra):
                del listing.shortened[entry]

    def _offer(self, listing: Listing) -> None:
        entry = next(listing.waiting, None) if self.room > _SHORTEST_LINE else None
        if entry is None:
            listing.close()
        elif not self._place(listing, entry):
            listing.misses += 1

    def _place(self, listing: Listing, entry: Entry) -> bool:
        if entry in listing.lines:
            return True
        if like := self._said.get(entry.substance):
            self.repeats[entry.id] = like
            return True
        if self._loaded and not entry.context and (twin := self._loaded.twin_of(entry)):
            self.repeats[entry.id] = str(twin.file)
            return True
        whole = listing.wording.line(entry)
        line = self._first_form(listing, entry, whole)
        if not self._put(listing, entry, line, listing.cost(entry, line, self._size)):
            return False
        self._said[entry.substance] = entry.id
        if line != whole:
            listing.shortened[entry] = whole
        return True

    def _first_form(self, listing: Listing, entry: Entry, whole: str) -> str:
        said = entry.statement
        is_needed_whole = entry.is_standing or entry.role is Role.STATE or context.opens_block(said)
        if len(said) > _LONG and not is_needed_whole:
            opening = plain.shorten(f"{plain.first_sentence(said)} …", _LONGEST_SENTENCE)
            return listing.wording.line(entry, opening)
        if len(whole) > self._longest:
            pointer = f"(`memloop show {entry.id}`)"
            return plain.shorten_markdown(whole, self._longest - 20, pointer) + "\n"
        return whole

    def _put(self, listing: Listing, entry: Entry, line: str, cost: int) -> bool:
        if cost > self.room:
            return False
        listing.add(entry, line)
        listing.used += cost
        self.room -= cost
        return True
