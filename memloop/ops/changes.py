from __future__ import annotations

from memloop.model.change import check_type
from memloop.model.entry import Kind
from memloop.records import replace
from memloop.results import Results
from memloop.search import entries, filters
from memloop.store.store import Store


def changes(
    store: Store,
    query: str = "",
    *,
    file: str = "",
    type: str = "",
    branch: str = "",
    author: str = "",
    status: str = "",
    limit: int = 20,
) -> Results:
    """Change records, automatic ones too: newest first, or with a query best first."""
    check_type(type)
    only = replace(
        filters.parse(store, status=status or ("all" if query else "current"), author=author),
        kinds=(Kind.CHANGE,),
        changed_path_contains=file.removeprefix("./"),
        text_starts=f"{type}: " if type else "",
        branch=branch or None,
    )
    if not query:
        return filters.newest(store, only, limit)
    found = entries.ranked(store.index, query, only, filters.checked_limit(limit))
    return Results.of(found.entries, more=found.more)
