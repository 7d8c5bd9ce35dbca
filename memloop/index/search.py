"""Ranked and substring search. A query is only ever words to look for, never syntax."""

from __future__ import annotations

import re

from memloop.format.entry import Entries
from memloop.index.reader import COLUMNS, Index, entry_from
from memloop.text import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SCORE = "bm25(search, 2.0, 1.0, 1.0, 1.0)"  # first line, rest, pieces of identifiers, labels
_MAX_TERMS = 48
_RETIRED = "state IN ('superseded', 'retracted')"


def ranked(index: Index, query: str, where: str, values: Sequence[object], limit: int) -> Entries:
    """Best first, with superseded and retracted entries last."""
    expression = _expression(query)
    if not expression:
        return Entries()
    matches = f"FROM search CROSS JOIN entries ON n = search.rowid WHERE search MATCH ? AND {where}"
    order = f"{_RETIRED}, {_SCORE}, entries.rank DESC, id"
    best = index.db.execute(f"SELECT n, count(*) OVER () FROM (SELECT n {matches} ORDER BY {order}) LIMIT ?", (expression, *values, limit)).fetchall()
    found = [next(index.scan("n = ?", (n,))) for n, _ in best]
    return Entries(found, more=best[0][1] - len(found) if best else 0)


def containing(index: Index, query: str, where: str, values: Sequence[object], limit: int) -> Entries:
    """The entries that have every word of the query as a substring, in any case, newest first."""
    needles = [words.fold(phrase or word) for phrase, word in re.findall(r'"([^"]+)"|(\S+)', query)]
    if not needles:
        return Entries()
    index.db.create_function("has_all", 1, lambda text: all(map(words.fold(text).__contains__, needles)))
    found = index.db.execute(f"SELECT n FROM entries WHERE {where} AND has_all(text) ORDER BY rank DESC, id", values).fetchall()
    return Entries((next(index.scan("n = ?", row)) for row in found[:limit]), more=max(len(found) - limit, 0))


def terms(query: str) -> list[str]:
    """The words that are searched for."""
    found = [*words.tokens(query), *words.identifier_parts(query)]
    return list(dict.fromkeys([word for word in found if word not in words.STOP_WORDS] or found))[:_MAX_TERMS]


def _expression(query: str) -> str:
    """Any of the words, with a bonus for neighbours that stay close; but every quoted phrase."""
    query = query[:2000]
    typed = [word for word in words.tokens(query) if word not in words.STOP_WORDS][:_MAX_TERMS]
    near = [f'NEAR("{first}" "{second}", 2)' for first, second in zip(typed, typed[1:]) if first != second]
    any_word = " OR ".join([f'"{term}"' for term in terms(query)] + near)
    phrases = [" ".join(words.tokens(phrase)) for phrase in re.findall(r'["“]([^"”]+)["”]', query)]
    return " AND ".join([f"({any_word})", *(f'"{phrase}"' for phrase in phrases if phrase)]) if any_word else ""
