"""One memory's part in a brief: its sections, each with its entries best first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from memloop.index.filter import CURRENT_NOTES, Filter
from memloop.index.tables import Term
from memloop.model import files
from memloop.model.entry import Entry, Kind, Status
from memloop.model.files import FileRole
from memloop.model.sections import CONVENTIONS, FIXED_NAMES, Role
from memloop.recall import priority
from memloop.recall.budget import Listing, Measure, Placement
from memloop.records import replace
from memloop.store import lists
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording.frames import Wording

_MAX_OTHER_SECTIONS = 200
_MAX_CONTESTED_AHEAD = 12
_NEIGHBOUR_WEIGHT = 0.5
_SERIES_WEIGHT = 3
_LAST_ADDED = 2
_LISTED = replace(CURRENT_NOTES, without_leads=True)  # a lead is shown above what it introduces
# A heading cannot tell these apart, as the team's file may have a "Current State" too.
_STATE = replace(_LISTED, roles=(Role.STATE,), sections=(FIXED_NAMES[Role.STATE],))
_NOT_STATE = replace(_LISTED, roles=tuple(role for role in Role if role is not Role.STATE))
_SAMPLE = 600  # entries, to tell what the omitted ones are about


class MemoryPart:
    """With `roles`, the other sections offer only their standing entries."""

    def __init__(self, store: Store, beside: list[Store], roles: tuple[Role, ...] = ()) -> None:
        self.store = store
        self.wording = Wording(store, beside)
        self.contested = {id for d in store.index.disputes() for id in (d.one, d.other)}
        self.pinned = ""
        self._roles = roles
        counts = store.index.count_by_section(_NOT_STATE)
        unread = sum(facts.unread for facts in store.index.facts().values())
        own_state = store.index.count(_STATE)
        self.total = sum(counts.values()) + own_state + unread
        self.series: list[Listing] = []  # the sections with dated headings, newest first
        self._by_section = self._listings(list(counts))
        self.state = self._listing(FIXED_NAMES[Role.STATE], 1, only=_STATE) if own_state else None
        # Standing entries are placed ahead of any other, so this needs no candidates of its own.
        self.own_rules = Listing(f"{self._title(CONVENTIONS.name)} (yours)", (), self.wording)
        self.listings = [self.own_rules, *filter(None, [self.state]), *self._by_section.values()]
        self.standing = [(self._listing_of(e), e) for e in self._placed(priority.standing(store))]

    @property
    def shown(self) -> list[Entry]:
        return [entry for listing in self.listings for entry in listing.lines]

    @property
    def shown_whole(self) -> list[Entry]:
        return [e for listing in self.listings for e in listing.lines if e not in listing.shortened]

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

    def omitted_topics(self) -> Counter[str]:
        shown = {entry.id for entry in self.shown}
        if len(shown) == self.total:
            return Counter()
        wanted = replace(_LISTED, roles=self._roles)
        sample = self.store.index.sample_of_terms(Term.TOPIC, wanted, self.total // _SAMPLE + 1)
        return Counter(topic for id, topic in sample if id not in shown)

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

    def _listings(self, present: list[str]) -> dict[str, Listing]:
        known = [section.name for section in self.store.schema.sections]
        listings = {name: self._listing(name, 1) for name in known if name in present}

        facts = self.store.facts(FileRole.NOTES)
        position = {name: at for at, name in enumerate(facts.headings)}
        day = dict(zip(facts.headings, facts.days))
        others = sorted(set(present) - set(known), key=lambda name: (position.get(name, 0), name))
        undated = [name for name in others if not day.get(name)][:_MAX_OTHER_SECTIONS]
        dated = sorted(filter(day.get, others), key=day.__getitem__, reverse=True)
        dated = dated[:_MAX_OTHER_SECTIONS]
        # Many sections outside the schema count for no more than five within it.
        weights = dict.fromkeys(undated, 5 / max(len(undated), 5))
        weights.update(dict.fromkeys(dated, min(len(dated), _SERIES_WEIGHT)))
        for name in filter(weights.__contains__, others):
            listings[name] = self._listing(name, weights[name], as_written=True)
        self.series = [listings[name] for name in dated]
        return listings

    def _listing(
        self, section: str, weight: float, *, only: Filter = _NOT_STATE, as_written: bool = False
    ) -> Listing:
        return Listing(
            self._title(section),
            self._candidates(section, only) if self._is_wanted(section) else (),
            self.wording,
            weight * (_NEIGHBOUR_WEIGHT if self.store.label else 1),
            as_written=as_written,
        )

    def _candidates(self, section: str, only: Filter) -> Iterator[Entry]:
        """Yield a section's entries best first. A step brings the others of its list."""
        for entry in filterfalse(_is_own_rule, self._best_first(section, only)):
            yield from filter(
                lambda step: step.is_current, lists.steps_with(self.store.index, entry)
            )

    def _best_first(self, section: str, only: Filter) -> Iterator[Entry]:
        """Yield the newest, the contested (so both sides are seen), the rest, the doubtful."""
        index = self.store.index
        here = replace(only, sections=(section,))
        sure = self._newest_then_top(replace(here, is_doubtful=False), section)
        yield from islice(sure, 1)
        if self.contested:
            contested = replace(here, statuses=(Status.CONTESTED,))
            yield from index.select(contested, _MAX_CONTESTED_AHEAD)
        yield from sure
        yield from index.scan(replace(here, is_doubtful=True))

    def _newest_then_top(self, only: Filter, section: str) -> Iterator[Entry]:
        """Yield from the top, where people put what matters, and from the end of a log."""
        index = self.store.index
        if self.store.schema.section(section).role in (Role.OTHER, Role.CONVENTIONS):
            yield from index.scan(only)
            return
        undated = 0
        for entry in index.scan(only):
            if not entry.is_typed or entry.date:
                yield entry
                continue
            if not undated:
                from_the_top = index.scan_as_written(replace(only, is_undated_by_hand=True))
            yield next(from_the_top, entry)
            if (undated := undated + 1) <= _LAST_ADDED:
                yield entry


def _is_own_rule(entry: Entry) -> bool:
    return entry.role is Role.CONVENTIONS and entry.is_personal
