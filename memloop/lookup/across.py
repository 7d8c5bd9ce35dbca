"""Run one reading over a memory and its neighbours, and join what they find."""

from __future__ import annotations

import heapq
from collections.abc import Callable

from memloop.anchors.marks import marked
from memloop.errors import MemloopError
from memloop.records import TYPE_CHECKING
from memloop.results import Result, Results
from memloop.store.store import Store

if TYPE_CHECKING:
    from typing import Any


def across(
    stores: list[Store],
    read: Callable[[Store], Results],
    merit: Callable[[Result], Any],
    limit: int | None,
) -> Results:
    """Each store's own order is kept. Between stores, `merit` decides, and then nearness."""
    found = []
    refusals = []
    for store in stores:
        try:
            found.append(marked(store, read(store)))
        except MemloopError as refusal:  # as for a section that only some of them have
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    if len(found) == 1:
        return found[0]
    joined = list(heapq.merge(*found, key=merit, reverse=True))
    more = sum(results.more for results in found) + len(joined) - len(joined[:limit])
    return Results(joined[:limit], more=more)
