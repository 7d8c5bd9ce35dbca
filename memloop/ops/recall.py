from __future__ import annotations

from collections.abc import Sequence

from memloop.errors import Progress
from memloop.index.filter import Filter
from memloop.model.entry import WITHDRAWN, distinct
from memloop.records import replace
from memloop.results import Result, Results
from memloop.search import entries, filters, meaning
from memloop.search.filters import across
from memloop.search.query import Query, excerpt
from memloop.search.similarity import Subject
from memloop.state import Use
from memloop.store.store import Store
from memloop.text import plain

_MAX_QUERY = 2000
_MIN_ID_PREFIX = 4
_LACKS_PHRASE = "without the exact phrase"
_USED = 3  # the results that count as used; the rest may not have been read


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
    typed = {"section": section, "status": status, "scope": scope, "author": author}

    def read(store: Store) -> Results:
        only = filters.parse(store, tags=tags, since=since, before=before, **typed)
        return _matches(store, query, only, limit, substring, semantic, progress)

    asked = Subject(query)

    def merit(result: Result) -> tuple[bool, bool, float]:
        coverage = asked.covered_by(Subject(result.entry.text))
        return not result.why, result.entry.status not in WITHDRAWN, coverage

    stores = store.in_reach()
    found = across(stores, read, merit, limit)
    for each in stores:
        best = [result.entry.id for result in found[:_USED] if result.memory == each.label]
        each.note_use(Use.RECALLED, best)
    return found


def _matches(
    store: Store,
    query: str,
    only: Filter,
    limit: int,
    substring: bool,
    semantic: bool,
    progress: Progress | None,
) -> Results:
    if substring:
        found = entries.containing(store.index, query, only, limit)
    elif semantic:
        found = meaning.fused(store, query, only, limit, progress)
    else:
        found = _ranked(store, query, only, limit)
    if not found.entries and query.strip('"') and not only.author_contains:
        by_author = filters.newest(store, replace(only, author=query.strip('"')), limit)
        found = entries.Matches(by_author.entries, by_author.more)

    terms = Query(query).terms
    results = [Result(entry, excerpt=excerpt(entry.text, terms)) for entry in found.entries]
    if found.with_phrase is not None:
        rest = results[found.with_phrase :]
        results[found.with_phrase :] = [replace(result, why=_LACKS_PHRASE) for result in rest]
    return Results(results, more=found.more)


def _ranked(store: Store, query: str, only: Filter, limit: int) -> entries.Matches:
    found = entries.ranked(store.index, query, only, limit)
    prefix = query.strip("[]")
    if len(prefix) >= _MIN_ID_PREFIX and prefix.isalnum() and not prefix.isalpha():
        with_that_id = store.index.select(replace(only, id_starts=prefix), limit)
        found = replace(found, entries=distinct(with_that_id + found.entries)[:limit])
    if found.entries:
        return found
    # Punctuation, part of a word and a single Chinese character are not in the word index.
    return entries.containing(store.index, query, only, limit)
