"""List the entries, or their tags."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.index.tables import Term
from memloop.results import Results
from memloop.search import filters
from memloop.search.filters import across
from memloop.store.store import Store


def list_entries(
    store: Store,
    *,
    limit: int | None = None,
    section: str = "",
    status: str = "",
    tags: Sequence[str] = (),
    scope: str = "",
    author: str = "",
    since: str = "",
    before: str = "",
) -> Results:
    """Return the live and contested entries, newest first; with `status="all"`, every entry."""
    typed = {"section": section, "status": status or "current", "scope": scope, "author": author}

    def read(store: Store) -> Results:
        only = filters.parse(store, tags=tags, since=since, before=before, **typed)
        return filters.newest(store, only, limit)

    return across([store, *store.above()], read, lambda result: result.entry.rank, limit)


def tags(store: Store) -> dict[str, dict[str, int]]:
    """Return the tags and the anchored files, each with its number of entries."""
    return {
        "tags": store.index.term_counts(Term.TAG),
        "files": store.index.term_counts(Term.ANCHOR),
    }
