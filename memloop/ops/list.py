from __future__ import annotations

from collections.abc import Sequence

from memloop.lookup import filters
from memloop.results import Results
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
    """The live and contested entries, newest first; with `status="all"`, every entry."""
    only = filters.parse(
        store,
        section=section,
        status=status or "current",
        tags=tags,
        scope=scope,
        author=author,
        since=since,
        before=before,
    )
    return filters.newest(store, only, limit)
