"""Share a number of characters fairly between sections, in whole entries."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from memloop.errors import MemloopError
from memloop.model.entry import Entry
from memloop.model.settings import MIN_BRIEF
from memloop.text import plain

Measure = Callable[[str], int]

_LONG = 600  # an entry is cut to this until every section has had its turn
_SHORTEST_LINE = 15
_MAX_MISSES = 8  # entries passed over for their size before a section is given up


def check_budget(budget: int) -> None:
    if budget < MIN_BRIEF:
        raise MemloopError(f"--budget must be at least {MIN_BRIEF}")


class Share:
    """One section's share of the budget. Its entries come best first, and are read as needed."""

    def __init__(
        self,
        title: str,
        entries: Iterable[Entry],
        line: Callable[[Entry], str],
        weight: float = 1,
        *,
        as_written: bool = False,
    ) -> None:
        self.line = line
        self.title = title
        self.heading = f"\n## {plain.inline(title, 80)}\n"
        self.waiting = iter(entries)
        self.weight = weight
        self.as_written = as_written  # rather than newest first
        self.lines: dict[Entry, str] = {}
        self.shortened: dict[Entry, str] = {}  # each with its whole line
        self.used = 0
        self.misses = 0

    @property
    def is_open(self) -> bool:
        return self.misses < _MAX_MISSES

    @property
    def text(self) -> str:
        if not self.lines:
            return ""
        order = sorted(self.lines, key=lambda entry: entry.rank, reverse=not self.as_written)
        return self.heading + "".join(self.lines[entry] for entry in order)


Claim = tuple[Share, Entry]  # an entry that goes ahead of its turn, and where


class Budget:
    def __init__(self, room: int, size: Measure = plain.units) -> None:
        self.room = room
        self._size = size
        self._long = min(_LONG, max(room // 4, 120))

    def give_head_start(self, share: Share, most: int) -> None:
        while share.is_open and share.used < most:
            self._offer(share)

    def grant(self, claims: Iterable[Claim], most: int) -> None:
        floor = max(self.room - most, _SHORTEST_LINE)
        for share, entry in claims:
            if self.room <= floor:
                break
            self._place(share, entry)

    def divide(self, shares: list[Share]) -> None:
        """The section that has had least goes next. What is left makes shortened entries whole."""
        while still_open := [share for share in shares if share.is_open]:
            self._offer(min(still_open, key=lambda share: share.used / share.weight))
        for share in shares:
            for entry, whole in list(share.shortened.items()):
                extra = self._size(whole) - self._size(share.lines[entry])
                if self._put(share, entry, whole, extra):
                    del share.shortened[entry]

    def _offer(self, share: Share) -> None:
        entry = next(share.waiting, None) if self.room > _SHORTEST_LINE else None
        if entry is None:
            share.misses = _MAX_MISSES
        elif not self._place(share, entry):
            share.misses += 1

    def _place(self, share: Share, entry: Entry) -> bool:
        if entry in share.lines:
            return True
        line = whole = share.line(entry)
        if len(whole) > self._long:
            line = f"{plain.shorten(whole, self._long - 40)} (`memloop show {entry.id}`)\n"
        cost = self._size(line if share.lines else share.heading + line)
        if not self._put(share, entry, line, cost):
            return False
        if line != whole:
            share.shortened[entry] = whole
        return True

    def _put(self, share: Share, entry: Entry, line: str, cost: int) -> bool:
        if cost > self.room:
            return False
        share.lines[entry] = line
        share.used += cost
        self.room -= cost
        return True
