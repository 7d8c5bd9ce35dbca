"""Look entries up: search, list them, show one, or follow its links."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from memloop.anchors.staleness import Marks, marked
from memloop.base import Progress, replace
from memloop.history import upkeep
from memloop.history.upkeep import index_of
from memloop.index import EVERYTHING, Filter, Term
from memloop.index.index import OWN_KINDS
from memloop.model import WITHDRAWN, Entry, Result, Results
from memloop.model.entry import distinct
from memloop.search import entries, meaning, sessions
from memloop.search.entries import across
from memloop.search.query import Query, excerpt
from memloop.search.relevance import Subject
from memloop.state import times_given
from memloop.store import Store
from memloop.text import dates, plain

_MAX_QUERY = 2000
_MIN_ID_PREFIX = 4
_LACKS_PHRASE = "without the exact phrase"
_USED = 3  # the results that count as used; the rest may not have been read
_MAX_CHAIN = 200
_LINK_WEIGHT = 5.0
_ANCHOR_WEIGHT = 3.0
_TAG_WEIGHT = 2.0
_WORDING_WEIGHT = 3.0  # if every word is shared
_MOST_FOR_A_TERM = 50

Tie = tuple[Entry, float, str]  # the other entry, how strong the tie is, and what it is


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
    limit = entries.checked_limit(limit)
    typed = {"section": section, "status": status, "scope": scope, "author": author}

    def read(store: Store) -> Results:
        only = entries.filter_from(store, tags=tags, since=since, before=before, **typed)
        if substring:
            found = entries.containing(store.index, query, only, limit)
        elif semantic:
            found = meaning.fused(store, query, only, limit, progress)
        else:
            found = _ranked(store, query, only, limit)
        return _matches(store, query, only, limit, found)

    asked = Subject(query)

    def merit(result: Result) -> tuple[bool, bool, float]:
        coverage = asked.covered_by(Subject(result.entry.text))
        return not result.why, result.entry.status not in WITHDRAWN, coverage

    stores = store.in_reach()
    found = across(stores, read, merit, limit)
    for each in stores:
        best = [result.entry.id for result in found[:_USED] if result.memory == each.label]
        each.note_use(best)
    return found


def _matches(store: Store, query: str, only: Filter, limit: int, found: entries.Matches) -> Results:
    if not found.entries and query.strip('"') and not only.author_contains:
        by_author = entries.newest(store, replace(only, author=query.strip('"')), limit)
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
        only = entries.filter_from(store, tags=tags, since=since, before=before, **typed)
        return entries.newest(
            store, replace(only, kinds=OWN_KINDS, without_automatic=not section), limit
        )

    return across([store, *store.above()], read, lambda result: result.entry.rank, limit)


def tags(store: Store) -> dict[str, dict[str, int]]:
    """Return the tags and the anchored files, each with its number of entries."""
    return {
        "tags": store.index.term_counts(Term.TAG),
        "files": store.index.term_counts(Term.ANCHOR),
    }


def show(store: Store, id: str) -> Result:
    """Return the entry with this id. Any unique prefix of an id will do."""
    owner = store.holding(id)
    result = Marks(owner).on(Result(owner.index.get(id)))
    owner.note_use([result.entry.id])
    if store.principal:
        return result
    result = replace(result, times_given=times_given(store.folder)[result.entry.id])
    with index_of(upkeep.current(store.folder)) as db:
        session = sessions.saving(db, result.entry.id)
    return replace(result, session=session.id, session_title=session.title) if session else result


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


def related(store: Store, id: str, *, limit: int = 10) -> Results:
    """List an entry's neighbours, nearest first. The `why` of each says what the two share."""
    store, limit = store.holding(id), entries.checked_limit(limit)
    entry = store.index.get(id)
    weights: dict[Entry, float] = defaultdict(float)
    reasons = defaultdict(list)
    for other, weight, why in [*_by_labels(store, entry), *_by_wording(store, entry)]:
        if other.id != entry.id:
            weights[other] += weight
            reasons[other].append(why)
    nearest = sorted(weights, key=lambda other: -weights[other])
    results = (Result(other, why=", ".join(reasons[other])) for other in nearest[:limit])
    return marked(store, Results(results, more=len(nearest[limit:])))


def _by_labels(store: Store, entry: Entry) -> Iterator[Tie]:
    index = store.index
    for linked in earlier(store, entry) + later(store, entry):
        yield linked.entry, _LINK_WEIGHT, linked.why
    for dispute in index.disputes_of(entry.id):
        yield index.get(dispute.other), _LINK_WEIGHT, f"contested: {dispute.why}"
    for path in dict.fromkeys(anchor.path for anchor in entry.anchors):
        for other in index.having(Term.ANCHOR, [path], limit=_MOST_FOR_A_TERM):
            yield other, _ANCHOR_WEIGHT, f"anchor {path}"
    for tag in entry.tags:
        for other in index.having(Term.TAG, [tag.casefold()], limit=_MOST_FOR_A_TERM):
            yield other, _TAG_WEIGHT, f"tag {tag}"


def _by_wording(store: Store, entry: Entry) -> Iterator[Tie]:
    text = dates.undated(entry.text)
    ours = Subject(text)
    for other in entries.ranked(store.index, text[:300].replace('"', " "), EVERYTHING, 20).entries:
        if likeness := ours.likeness(Subject(other.text)):
            yield other, _WORDING_WEIGHT * likeness, "similar wording"
