"""Turn a user's filters into one for the index, and run a reading over several memories."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence

from memloop.anchors.marks import marked
from memloop.errors import MemloopError, unknown
from memloop.index.filter import EVERYTHING, Filter
from memloop.model.entry import CURRENT, Status
from memloop.model.sections import FIXED_NAMES, section_key
from memloop.records import Any
from memloop.results import Result, Results
from memloop.store.store import Store
from memloop.text import dates

_STATUSES = {**{str(status): (status,) for status in Status}, "current": CURRENT, "all": ()}


def parse(
    store: Store,
    *,
    section: str = "",
    status: str = "",
    tags: str | Sequence[str] = (),
    scope: str = "",
    author: str = "",
    since: str = "",
    before: str = "",
) -> Filter:
    if status and status.lower() not in _STATUSES:
        raise unknown("status", status, _STATUSES)
    return Filter(
        sections=_spellings(store, section) if section else (),
        statuses=_STATUSES[status.lower()] if status else (),
        all_tags=tuple(tag.lstrip("#") for tag in ([tags] if isinstance(tags, str) else tags)),
        scope=scope.strip("/"),
        author_contains=author,
        since=dates.parse(since, "--since") if since else "",
        before=dates.parse(before, "--before") if before else "",
        on_any_branch=True,
    )


def checked_limit(limit: int) -> int:
    if limit < 1:
        raise MemloopError("--limit must be 1 or more")
    return min(limit, 10**9)


def newest(store: Store, only: Filter, limit: int | None) -> Results:
    if limit is None:
        return Results.of(store.index.select(only))
    found = store.index.select(only, checked_limit(limit))
    more = store.index.count(only) - limit if len(found) == limit else 0
    return Results.of(found, more=more)


def _spellings(store: Store, typed: str) -> tuple[str, ...]:
    known = [*(section.name for section in store.schema.sections), *FIXED_NAMES.values()]
    if section_key(typed) not in map(section_key, known):
        known += store.index.count_by_section(EVERYTHING)
    found = tuple(name for name in known if section_key(name) == section_key(typed))
    if not found:
        raise unknown("section", typed, known[:40])
    return found


def across(
    stores: list[Store],
    read: Callable[[Store], Results],
    merit: Callable[[Result], Any],
    limit: int | None,
) -> Results:
    """Read several memories. Each keeps its order; between them `merit` decides, then nearness."""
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
