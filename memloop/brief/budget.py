"""Share a number of characters fairly between sections, in whole entries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memloop.brief.share import Measure, Share
from memloop.errors import MemloopError
from memloop.model.entry import Entry
from memloop.model.settings import MIN_BRIEF
from memloop.text import plain

Claim = tuple[Share, Entry]  # an entry that goes ahead of its turn, and where

_LONG = 600  # an entry is cut to this until every section has had its turn
_SHORTEST_LINE = 15


def check_budget(budget: int) -> None:
    if budget < MIN_BRIEF:
        raise MemloopError(f"--budget must be at least {MIN_BRIEF}")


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

    def divide(self, shares: Sequence[Share], series: Sequence[Sequence[Share]] = ()) -> None:
        """The section that has had least goes next. What is left makes shortened entries whole.

        The shares of a series take their turns as one, each filled before the next.
        """
        in_series = {share for some in series for share in some}
        takers = [*([share] for share in shares if share not in in_series), *series]
        while takers := [some for some in takers if any(share.is_open for share in some)]:
            poorest = min(takers, key=lambda some: sum(s.used for s in some) / some[0].weight)
            self._offer(next(share for share in poorest if share.is_open))
        for share in shares:
            for entry, whole in list(share.shortened.items()):
                extra = self._size(share.laid_out(entry, whole))
                extra -= self._size(share.laid_out(entry, share.lines[entry]))
                if self._put(share, entry, whole, extra):
                    del share.shortened[entry]

    def _offer(self, share: Share) -> None:
        entry = next(share.waiting, None) if self.room > _SHORTEST_LINE else None
        if entry is None:
            share.close()
        elif not self._place(share, entry):
            share.misses += 1

    def _place(self, share: Share, entry: Entry) -> bool:
        if entry in share.lines:
            return True
        line = whole = share.line(entry)
        if len(whole) > self._long:
            line = (
                plain.shorten_markdown(whole, self._long - 20, f"(`memloop show {entry.id}`)")
                + "\n"
            )
        if not self._put(share, entry, line, share.cost(entry, line, self._size)):
            return False
        if line != whole:
            share.shortened[entry] = whole
        return True

    def _put(self, share: Share, entry: Entry, line: str, cost: int) -> bool:
        if cost > self.room:
            return False
        share.add(entry, line)
        share.used += cost
        self.room -= cost
        return True
