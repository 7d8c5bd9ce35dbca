"""Ranked and substring search. A query is only ever words to look for, never syntax."""

from __future__ import annotations

import re

from memloop.format.entry import Entries
from memloop.index.reader import Index
from memloop.text import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SCORE = "bm25(search, 3.0, 1.0, 1.0, 1.0)"  # first line, rest, pieces of identifiers, labels
_MAX_TERMS = 48
_SHORTLIST = 500
_MATCHES = "FROM search CROSS JOIN entries ON n = search.rowid WHERE search MATCH ?"
RETIRED = "state IN ('superseded', 'retracted')"


def ranked(index: Index, query: str, where: str, values: Sequence[object], limit: int) -> Entries:
    """Best first, with superseded and retracted entries last."""
    expression = _expression(query)
    if not expression:
        return Entries()
    if where == "1" and (found_quickly := _from_shortlist(index, expression, limit)):
        return found_quickly
    order = f"{RETIRED}, {_SCORE}, entries.rank DESC, id"
    found = index.db.execute(f"SELECT n {_MATCHES} AND {where} ORDER BY {order}", (expression, *values)).fetchall()
    return fetch(index, [n for (n,) in found[:limit]], len(found))


def _from_shortlist(index: Index, expression: str, limit: int) -> Entries | None:
    """Common words match tens of thousands of entries, and looking each one up is most of a search's time."""
    matches = "FROM search WHERE search MATCH ? AND +rowid NOT IN unreadable"
    total = index.db.execute(f"SELECT count(*) {matches}", (expression,)).fetchone()[0]
    if total <= limit + _SHORTLIST:
        return None
    best = f"SELECT rowid AS number, {_SCORE} AS score {matches} ORDER BY score, rowid DESC LIMIT ?"
    select = f"""SELECT n FROM ({best}) CROSS JOIN entries ON n = number
        WHERE NOT {RETIRED} ORDER BY score, rank DESC, id LIMIT ?"""
    numbers = [n for (n,) in index.db.execute(select, (expression, limit + _SHORTLIST, limit))]
    return fetch(index, numbers, total) if len(numbers) == limit else None


def scores(index: Index, query: str, where: str, values: Sequence[object]) -> dict[int, float]:
    """By row number; higher is better."""
    expression = _expression(query)
    select = f"SELECT n, -{_SCORE} {_MATCHES} AND {where}"
    return dict(index.db.execute(select, (expression, *values))) if expression else {}


def containing(index: Index, query: str, where: str, values: Sequence[object], limit: int) -> Entries:
    """The entries that have every word of the query as a substring, in any case, newest first."""
    needles = [words.fold(phrase or word) for phrase, word in re.findall(r'"([^"]+)"|(\S+)', query)]
    if not needles:
        return Entries()
    needles = list(dict.fromkeys(needles))[:_MAX_TERMS]
    has_all = "".join(" AND instr(folded, ?)" for _ in needles)
    select = f"""SELECT n FROM (SELECT n AS number FROM folded WHERE 1{has_all})
        CROSS JOIN entries ON n = number WHERE {where} ORDER BY rank DESC, id"""
    found = index.db.execute(select, (*needles, *values)).fetchall()
    return fetch(index, [n for (n,) in found[:limit]], len(found))


def with_every(index: Index, terms: list[str], where: str, limit: int) -> Entries:
    """The latest indexed entries that have all of these words. It ranks nothing, so it is quick at any size."""
    expression = " ".join(f'"{term}"' for term in terms)
    found = index.db.execute(f"SELECT n {_MATCHES} AND {where} ORDER BY search.rowid DESC LIMIT ?", (expression, limit))
    numbers = [n for (n,) in found]
    return fetch(index, numbers, len(numbers))


def fetch(index: Index, numbers: list[int], matches: int) -> Entries:
    return Entries((next(index.scan("n = ?", (n,))) for n in numbers), more=matches - len(numbers))


def terms(query: str) -> list[str]:
    """The words that are searched for."""
    found = [*words.tokens(query), *words.identifier_parts(query)]
    return list(dict.fromkeys([word for word in found if word not in words.STOP_WORDS] or found))[:_MAX_TERMS]


def _expression(query: str) -> str:
    """Any of the words, with a bonus for neighbours that stay close; but every quoted phrase."""
    typed = [word for word in words.tokens(query) if word not in words.STOP_WORDS][:_MAX_TERMS]
    near = [f'NEAR("{first}" "{second}")' for first, second in zip(typed, typed[1:]) if first != second]
    any_word = " OR ".join([f'"{term}"' for term in terms(query)] + near)
    phrases = [" ".join(words.tokens(phrase)) for phrase in re.findall(r'["“]([^"”]+)["”]', query)]
    return " AND ".join([f"({any_word})", *(f'"{phrase}"' for phrase in phrases if phrase)]) if any_word else ""
