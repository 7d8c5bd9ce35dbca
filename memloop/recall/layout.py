"""Lay a memory's sections out for a brief, and divide a budget between them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse

from memloop.base import MemloopError, replace
from memloop.hosts.base import Host
from memloop.index import CURRENT_NOTES, Filter, Term
from memloop.model import FIXED_NAMES, Entry, FileRole, Kind, Role, Status, context, files, layers
from memloop.model.schema import CONVENTIONS, MIN_BRIEF
from memloop.recall import priority
from memloop.recall.priority import Loaded
from memloop.store import Store, lists
from memloop.text import dates, plain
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
_MOST_SECTIONS = 200
_LISTED = replace(CURRENT_NOTES, without_leads=True)  # a lead is shown above what it introduces
# A heading cannot tell these apart, as the team's file may have a "Current State" too.
_STATE = replace(_LISTED, roles=(Role.STATE,), sections=(FIXED_NAMES[Role.STATE],))
_NOT_STATE = replace(_LISTED, roles=tuple(role for role in Role if role is not Role.STATE))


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
        substance = entry.substance
        if like := self._said.get(substance):
            self.repeats[entry.id] = like
            return True
        if self._loaded and not entry.context and (twin := self._loaded.twin_of(entry)):
            self.repeats[entry.id] = str(twin.file)
            return True
        whole = listing.wording.line(entry)
        line = self._first_form(listing, entry, whole)
        if not self._put(listing, entry, line, listing.cost(entry, line, self._size)):
            return False
        self._said[substance] = entry.id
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


class MemoryPart:
    """With `roles`, the other sections offer only their standing entries."""

    def __init__(
        self, store: Store, beside: list[Store], roles: tuple[Role, ...], host: Host
    ) -> None:
        self.store = store
        self.wording = Wording(store, beside)
        self.pinned = ""
        self._roles = roles
        self._has_disputes = bool(store.index.disputes())
        counts = store.index.count_by_section(_NOT_STATE)
        own_state = store.index.count(_STATE)
        self.total = sum(counts.values()) + own_state
        self._by_section = {
            name: self._listing(name, _NOT_STATE) for name in self._in_order(counts)
        }
        self.state = self._listing(FIXED_NAMES[Role.STATE], _STATE) if own_state else None
        # Standing entries are placed ahead of any other, so this needs no candidates of its own.
        self.own_rules = Listing(f"{self._title(CONVENTIONS.name)} (yours)", (), self.wording)
        self.listings = [self.own_rules, *filter(None, [self.state]), *self._by_section.values()]
        self.standing = [(self._listing_of(e), e) for e in self._placed(priority.standing(store))]
        notes = [] if host.has_auto_memory else _auto_notes(store, [e for _, e in self.standing])
        self.standing += [(self.own_rules, note) for note in notes]
        self.total += len(notes)

    @property
    def shown(self) -> list[Entry]:
        return [entry for listing in self.listings for entry in listing.lines]

    @property
    def shown_whole(self) -> list[Entry]:
        return [e for listing in self.listings for e in listing.lines if e not in listing.shortened]

    @cached_property
    def pinned_entries(self) -> list[Entry]:
        """The lines of PINNED.md that are in whole."""
        lines = self.store.index.select(Filter(kinds=(Kind.PINNED,))) if self.pinned else []
        given = f" {plain.one_line(self.pinned)} "
        return [e for e in lines if f" {plain.one_line(plain.for_model(e.text))} " in given]

    @property
    def has_personal_entries(self) -> bool:
        return bool(self.state) or any(listing is self.own_rules for listing, _ in self.standing)

    def placements(self, ids: Iterable[str]) -> Iterator[Placement]:
        for entry in self._placed(filter(None, map(self.store.index.exact, ids))):
            # State has a head start of its own, which leaves out that of other branches.
            is_note = entry.kind is Kind.NOTE and entry.role is not Role.STATE
            is_sure = entry.is_current and not entry.is_doubtful
            if is_note and is_sure and self._is_wanted(entry.section):
                yield self._listing_of(entry), entry

    def fit_pinned(self, most: int, size: Measure) -> int:
        """Take as much of PINNED.md as fits, and return its size."""
        text = self.store.facts(FileRole.PINNED).text
        whole = f"\n## {plain.inline(self._title(FIXED_NAMES[Role.PINNED]), 80)}\n{text}\n"
        self.pinned = whole if text else ""
        place = "" if self.store.label else ".claude/memory/"
        pointer = f"(the rest is in {place}{files.PINNED})\n"
        keep = most - len(pointer)
        while size(self.pinned) > max(most, 0):
            self.pinned = (
                plain.shorten_markdown(whole, keep + len(pointer), pointer) if keep > 0 else ""
            )
            keep = keep * 4 // 5
        return size(self.pinned)

    def _placed(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            has_listing = (
                self.state if entry.role is Role.STATE else entry.section in self._by_section
            )
            if has_listing and not entry.is_lead:
                yield entry

    def _listing_of(self, entry: Entry) -> Listing:
        if entry.role is Role.STATE and self.state:
            return self.state
        if _is_own_rule(entry):
            return self.own_rules
        return self._by_section[entry.section]

    def _is_wanted(self, section: str) -> bool:
        return not self._roles or self.store.schema.section(section).role in self._roles

    def _title(self, section: str) -> str:
        if self.store.folder.is_user:
            return f"{section} (every project)"
        return f"{section} ({self.store.name})" if self.store.label else section

    def _in_order(self, present: Collection[str]) -> list[str]:
        """Put the schema's sections first, then the others as written, or newest first if dated."""
        known = [section.name for section in self.store.schema.sections]
        written = self.store.facts(FileRole.NOTES).headings
        others = [name for name in dict.fromkeys([*written, *present]) if name not in known]
        others.sort(key=lambda name: dates.find_in_text(name[:200])[0] or "undated", reverse=True)
        return [name for name in known + others if name in present][:_MOST_SECTIONS]

    def _listing(self, section: str, only: Filter) -> Listing:
        candidates = self._candidates(section, only) if self._is_wanted(section) else ()
        return Listing(self._title(section), candidates, self.wording)

    def _candidates(self, section: str, only: Filter) -> Iterator[Entry]:
        """Yield the contested, the newest, and last the doubtful. A step brings its list."""
        index, here = self.store.index, replace(only, sections=(section,))
        contested = [replace(here, statuses=(Status.CONTESTED,))] if self._has_disputes else []
        for each in [*contested, replace(here, is_doubtful=False), replace(here, is_doubtful=True)]:
            for entry in filterfalse(_is_own_rule, index.scan(each)):
                yield from (step for step in lists.steps_with(index, entry) if step.is_current)


def _is_own_rule(entry: Entry) -> bool:
    return entry.role is Role.CONVENTIONS and entry.is_personal


def _auto_notes(store: Store, standing: list[Entry]) -> list[Entry]:
    """List how the user works, as Claude Code noted it, unless an entry says the same."""
    notes = store.index.having(Term.STANDING, ["convention"], Filter(kinds=(Kind.SOURCE,)), 500)
    saved = store.index.having(Term.SAYING, [entry.saying for entry in standing])
    return [note for note in notes if note.file.layer is layers.AUTO and note not in saved]
