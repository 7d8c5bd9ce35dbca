"""Order the entries of a section from the oldest, or the least important, to the newest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from memloop.format.reading import runs_newest_first

_LAST_POSITION = 9_999_999


class Dated(Protocol):
    @property
    def moment(self) -> str: ...

    @property
    def is_typed(self) -> bool: ...


def ranks(
    copies: Sequence[Dated],
    *,
    is_cold: bool,
    is_by_hand: bool,
    leads_from_top: bool,
) -> list[str]:
    """A rank is the entry's time or its neighbour's, its layer, its turn, and then its position.

    `leads_from_top` is for a section whose undated lines are taken to matter most at the top.
    """
    typed_dates = [copy.moment for copy in copies if copy.moment and copy.is_typed]
    is_reversed = is_by_hand and runs_newest_first(typed_dates)
    if is_by_hand and leads_from_top and not runs_newest_first(typed_dates[::-1]):
        is_reversed = is_reversed or any(copy.is_typed for copy in copies)
    order = range(len(copies))
    found = [""] * len(copies)
    latest = ""
    for position in reversed(order) if is_reversed else order:
        copy = copies[position]
        if copy.is_typed or not is_reversed:
            latest = max(latest, copy.moment)
        # Where the top only leads by default, what was saved went to the end.
        counts_from_top = is_reversed and (copy.is_typed or not leads_from_top)
        turn = _LAST_POSITION - position if counts_from_top else position
        found[position] = f"{copy.moment or latest:<20}{int(not is_cold)}{turn:07}{position:07}"
    return found
