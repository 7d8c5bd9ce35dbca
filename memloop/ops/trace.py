"""Follow the links by which one entry supersedes, or derives from, another."""

from __future__ import annotations

from collections.abc import Callable

from memloop.anchors.marks import marked
from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.results import Result, Results
from memloop.store.store import Store

_MAX_CHAIN = 200


def trace(store: Store, id: str) -> Results:
    """List what an entry supersedes or derives from, the entry, and what came of it."""
    store = store.holding(id)
    start = store.index.get(id)
    seen = {start.id}
    before = _walk(store, start, earlier, seen)
    after = _walk(store, start, later, seen)
    return marked(store, Results([*reversed(before), Result(start, why="this entry"), *after]))


def _walk(
    store: Store, start: Entry, step: Callable[[Store, Entry], list[Result]], seen: set[str]
) -> list[Result]:
    """Follow links in one direction, nearest first."""
    found: list[Result] = []
    pending = [start]
    while pending and len(found) < _MAX_CHAIN:
        for linked in step(store, pending.pop(0)):
            if linked.entry.id not in seen:
                seen.add(linked.entry.id)
                found.append(linked)
                pending.append(linked.entry)
    return found


def earlier(store: Store, entry: Entry) -> list[Result]:
    found = []
    for ids, link in [(entry.supersedes, "superseded by"), (entry.sources, "source of")]:
        for other in filter(None, map(store.index.exact, ids)):
            found.append(Result(other, why=f"{link} {entry.id}"))
    return found


def later(store: Store, entry: Entry) -> list[Result]:
    found = []
    for other in reversed(store.index.having(Term.LINK, [entry.id])):
        link = "supersedes" if entry.id in other.supersedes else "derives from"
        found.append(Result(other, why=f"{link} {entry.id}"))
    return found
