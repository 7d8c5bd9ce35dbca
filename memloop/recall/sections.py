"""One memory's part in a brief: its sections, each with its entries newest first."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse

from memloop.hosts.base import Host
from memloop.index.filter import CURRENT_NOTES, Filter
from memloop.index.tables import Term
from memloop.model import files, layers
from memloop.model.entry import Entry, Kind, Status
from memloop.model.files import FileRole
from memloop.model.sections import CONVENTIONS, FIXED_NAMES, Role
from memloop.recall import priority
from memloop.recall.budget import Listing, Measure, Placement
from memloop.records import replace
from memloop.store import lists
from memloop.store.store import Store
from memloop.text import dates, plain
from memloop.wording.frames import Wording

_MOST_SECTIONS = 200
_LISTED = replace(CURRENT_NOTES, without_leads=True)  # a lead is shown above what it introduces
# A heading cannot tell these apart, as the team's file may have a "Current State" too.
_STATE = replace(_LISTED, roles=(Role.STATE,), sections=(FIXED_NAMES[Role.STATE],))
_NOT_STATE = replace(_LISTED, roles=tuple(role for role in Role if role is not Role.STATE))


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
