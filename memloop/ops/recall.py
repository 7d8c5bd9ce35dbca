from __future__ import annotations

from collections.abc import Sequence

from memloop.index import search
from memloop.index.filter import Filter
from memloop.lookup import filters, meaning
from memloop.model.entry import distinct
from memloop.progress import Progress
from memloop.records import replace
from memloop.results import Result, Results
from memloop.store.store import Store
from memloop.text import excerpts, plain

_MAX_QUERY = 2000
_MIN_ID_PREFIX = 4


def recall(
    store: Store,
    query: str,
    *,
    limit: int = 10,
    substring: bool = False,
    semantic: bool = False,
    section: str = "",
    status: str = "",
    tags: Sequence[str] = (),
    scope: str = "",
    author: str = "",
    since: str = "",
    before: str = "",
    progress: Progress | None = None,
) -> Results:
    """Search both layers, best first. With `substring`, every word must appear as typed."""
    query = plain.encodable(query[:_MAX_QUERY]).replace("\0", " ").strip()
    limit = filters.checked_limit(limit)
    only = filters.parse(
        store,
        section=section,
        status=status,
        tags=tags,
        scope=scope,
        author=author,
        since=since,
        before=before,
    )
    if substring:
        found = search.containing(store.index, query, only, limit)
    elif semantic:
        found = meaning.fused(store, query, only, limit, progress)
    else:
        found = _ranked(store, query, only, limit)
    if not found.entries and query.strip('"') and not author:
        by_author = filters.newest(store, replace(only, author=query.strip('"')), limit)
        found = search.Matches(by_author.entries, by_author.more)

    terms = search.terms(query)
    results = (Result(entry, excerpt=excerpts.around(entry.text, terms)) for entry in found.entries)
    return Results(results, more=found.more)


def _ranked(store: Store, query: str, only: Filter, limit: int) -> search.Matches:
    found = search.ranked(store.index, query, only, limit)
    prefix = query.strip("[]")
    if len(prefix) >= _MIN_ID_PREFIX and prefix.isalnum() and not prefix.isalpha():
        with_that_id = store.index.select(replace(only, id_starts=prefix), limit)
        found = replace(found, entries=distinct(with_that_id + found.entries)[:limit])
    if found.entries:
        return found
    # Punctuation, part of a word and a single Chinese character are not in the word index.
    return search.containing(store.index, query, only, limit)
