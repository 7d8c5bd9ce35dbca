"""Find the entries that match a user's query and filters, in one memory or several."""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Sequence

from memloop.anchors.staleness import marked
from memloop.base import Any, MemloopError, Record, unknown
from memloop.index import EVERYTHING, Filter, Index
from memloop.index.index import Selection
from memloop.model import CURRENT, FIXED_NAMES, Entry, Result, Results, Status
from memloop.model.entry import distinct
from memloop.model.schema import section_key
from memloop.search.query import Query
from memloop.store import Store
from memloop.text import dates, words

_WITHDRAWN = "status IN ('superseded', 'retracted')"
_MAX_TERMS = 48
_SHORTLIST = 500
_STATUSES = {
    **{str(status): (status,) for status in Status if status is not Status.PURGED},
    "current": CURRENT,
    "all": (),
}


class Tuning(Record):
    """`benchmarks/search_settings.py` chooses these."""

    first_line: float = 3  # its weight, where the rest has 1, and `applies when:` twice this
    nearness: int | None = 2  # the most words between two neighbours that earn a bonus
    word_weight: int = 2  # of a word, against that bonus

    @property
    def score(self) -> str:
        return f"bm25(search, {self.first_line}, 1.0, 1.0, 1.0, {2 * self.first_line})"


TUNING = Tuning()


class Matches(Record):
    entries: list[Entry]
    more: int = 0  # how many the limit left out
    with_phrase: int | None = None  # how many of the first have what was quoted, if anything was


class Candidate(Record):
    """An entry as a ranking by meaning needs it."""

    row: int
    text: str
    is_withdrawn: bool
    word_score: float  # higher is better; 0 if it shares no word with the query


def ranked(index: Index, text: str, only: Filter, limit: int) -> Matches:
    """Rank entries, those with a quoted phrase first, and superseded and retracted ones last."""
    query = Query(text)
    expression = _expression(query)
    if not expression:
        return Matches([])
    every = _best(index, expression, only, limit)
    if not query.phrases:
        return every
    phrases = " AND ".join(f'"{phrase}"' for phrase in query.phrases)
    first = _best(index, f"({expression}) AND {phrases}", only, limit).entries
    entries = distinct(first + every.entries)[:limit]
    return Matches(entries, every.more + len(every.entries) - len(entries), len(first))


def _best(index: Index, expression: str, only: Filter, limit: int) -> Matches:
    if only == EVERYTHING and (found := _from_shortlist(index, expression, limit)):
        return found
    wanted = Selection(only)
    select = f"""SELECT row {_matching(wanted)}
        ORDER BY {_WITHDRAWN}, {TUNING.score}, entry.rank DESC, id"""
    return _first(index, index.db.execute(select, (expression, *wanted.values)).fetchall(), limit)


def containing(index: Index, text: str, only: Filter, limit: int) -> Matches:
    """Return the entries that have every word as a substring, in any case, newest first."""
    typed = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\S+)', text)]
    needles = list(dict.fromkeys(map(words.fold, typed)))[:_MAX_TERMS]
    if not needles:
        return Matches([])
    wanted = Selection(only)
    has_all = " AND ".join("instr(folded, ?)" for _ in needles)
    select = f"""SELECT row FROM (SELECT row AS found FROM folded WHERE {has_all})
        CROSS JOIN {wanted.view} ON row = found WHERE {wanted.where} ORDER BY rank DESC, id"""
    return _first(index, index.db.execute(select, (*needles, *wanted.values)).fetchall(), limit)


def candidates(index: Index, text: str, only: Filter) -> list[Candidate]:
    """List every entry that the filter allows, newest first."""
    wanted = Selection(only)
    scores = {}
    if expression := _expression(Query(text)):
        select = f"SELECT row, -{TUNING.score} {_matching(wanted)}"
        scores = dict(index.db.execute(select, (expression, *wanted.values)))
    select = f"""SELECT row, text, {_WITHDRAWN} FROM {wanted.view} WHERE {wanted.where}
        ORDER BY rank DESC, id"""
    return [
        Candidate(row, entry_text, is_withdrawn, scores.get(row, 0))
        for row, entry_text, is_withdrawn in index.db.execute(select, wanted.values)
    ]


def _matching(wanted: Selection) -> str:
    return f"""FROM search CROSS JOIN {wanted.view} entry ON row = search.rowid
        WHERE search MATCH ? AND {wanted.where}"""


def _first(index: Index, found: list[tuple[int]], limit: int) -> Matches:
    return Matches(index.at_rows(row for (row,) in found[:limit]), max(len(found) - limit, 0))


def _from_shortlist(index: Index, expression: str, limit: int) -> Matches | None:
    """Rank only the best few hundred, as looking up every match of common words is slow."""
    matching = "FROM search WHERE search MATCH ? AND +rowid NOT IN unreadable"
    total = index.db.execute(f"SELECT count(*) {matching}", (expression,)).fetchone()[0]
    if total <= limit + _SHORTLIST:
        return None
    best = f"""SELECT rowid AS found, {TUNING.score} AS score {matching}
        ORDER BY score, rowid DESC LIMIT ?"""
    select = f"""SELECT row FROM ({best}) CROSS JOIN readable ON row = found
        WHERE NOT {_WITHDRAWN} ORDER BY score, rank DESC, id LIMIT ?"""
    rows = [row for (row,) in index.db.execute(select, (expression, limit + _SHORTLIST, limit))]
    return Matches(index.at_rows(rows), total - limit) if len(rows) == limit else None


def _expression(query: Query) -> str:
    """Ask for any of the words, with a bonus for neighbours that stay close."""
    choices = [f'"{term}"' for term in query.terms[:_MAX_TERMS]] * TUNING.word_weight
    if TUNING.nearness is not None:
        for first, second in query.neighbours[:_MAX_TERMS]:
            choices.append(f'NEAR("{first}" "{second}", {TUNING.nearness})')
    return " OR ".join(choices)


def filter_from(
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
