"""Follow the links by which one entry supersedes, or derives from, another."""

from __future__ import annotations

from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.results import Result
from memloop.store.store import Store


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
