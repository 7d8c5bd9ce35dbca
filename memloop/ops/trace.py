from __future__ import annotations

from collections.abc import Callable

from memloop.anchors.marks import marked
from memloop.lookup import links
from memloop.model.entry import Entry
from memloop.results import Result, Results
from memloop.store.store import Store

_MAX_CHAIN = 200


def trace(store: Store, id: str) -> Results:
    """The entry, what it supersedes or derives from, and what came of it; oldest first."""
    store = store.holding(id)
    start = store.index.get(id)
    seen = {start.id}
    before = _walk(store, start, links.earlier, seen)
    after = _walk(store, start, links.later, seen)
    return marked(store, Results([*reversed(before), Result(start, why="this entry"), *after]))


def _walk(
    store: Store, start: Entry, step: Callable[[Store, Entry], list[Result]], seen: set[str]
) -> list[Result]:
    """Nearest first."""
    found: list[Result] = []
    pending = [start]
    while pending and len(found) < _MAX_CHAIN:
        for linked in step(store, pending.pop(0)):
            if linked.entry.id not in seen:
                seen.add(linked.entry.id)
                found.append(linked)
                pending.append(linked.entry)
    return found
