"""Queries on the index of history."""

from __future__ import annotations

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection

from memloop.index.database import Connection
from memloop.index.past import PLACES
from memloop.model.past import Said
from memloop.records import Record
from memloop.text import words

# A session's score is the sum of three BM25 scores. A final reply is the model's own summary of
# the work, and finds the helpful session more often than anything else does.
_FINAL_REPLIES = 1.0
_WHOLE_SESSION = 0.7
_BEST_PASSAGE = 0.3

# An answer seldom repeats the words of its question, so a passage shares in its neighbours' scores.
_NEIGHBOURS = {-2: 0.25, -1: 0.5, 1: 0.3, 2: 0.15}

_MAX_QUERY = 50_000
_MAX_CANDIDATE_TERMS = 400
_MAX_TERMS = 60
_SHORTLIST = 10  # sessions, beyond the limit, whose passages are scored

Terms = dict[str, int]  # each with its weight


class Only(Record):
    since: str = ""
    branch: str = ""
    file: str = ""  # part of a path
    but: str = ""  # a session's id


class Listed(Record):
    row: int
    id: str
    host: str
    title: str
    branch: str
    ended: str
    files: dict[str, str]
    text: str  # the passage that matched, or else how the session ended
    passage: int = 0  # the number of that passage


class Failure(Record):
    session: str
    ended: str
    row: int
    text: str


def newest(db: Connection, only: Only, limit: int) -> list[Listed]:
    return [_listed(db, row) for row in _allowed(db, only)[:limit]]


def saving(db: Connection, entry: str) -> Listed | None:
    """The first session that saved the entry; a later one can only have copied or repeated it."""
    select = "SELECT row FROM sessions WHERE instr(' ' || saved || ' ', ?) ORDER BY ended LIMIT 1"
    found = db.execute(select, (f" {entry} ",)).fetchone()
    return _listed(db, found[0]) if found else None


def ranked(db: Connection, query: str, terms: Terms, only: Only, limit: int) -> list[Listed]:
    allowed = _allowed(db, only)
    for phrase in _phrases(query):
        having = _scores(db, "session_words", {phrase: 1})
        allowed = [row for row in allowed if row in having]
    scores = _session_scores(db, terms)
    matching = sorted((row for row in allowed if row in scores), key=lambda row: -scores[row])
    shortlist = matching[: limit + _SHORTLIST]

    best: dict[int, tuple[float, int]] = {}
    for passage, score in _passage_scores(db, terms, shortlist).items():
        row = passage // PLACES
        best[row] = max(best.get(row, (0, 0)), (score, passage))
    shortlist.sort(key=lambda row: -scores[row] - _BEST_PASSAGE * best.get(row, (0, 0))[0])
    return [_listed(db, row, best.get(row, (0, 0))[1]) for row in shortlist[:limit]]


def best_passages(db: Connection, terms: Terms, limit: int, id: str = "") -> list[tuple[str, int]]:
    """Each as a session's id and a number; within one session, if `id` names it."""
    ids = dict(db.execute("SELECT row, id FROM sessions WHERE ? IN ('', id)", (id,)))
    sessions = _session_scores(db, terms)
    own = _passage_scores(db, terms, ids)
    scores = Counter(own)
    for distance, share in _NEIGHBOURS.items():
        for passage, score in own.items():
            scores[passage - distance] += share * score  # type: ignore[assignment]
    present = "SELECT 1 FROM passages WHERE row = ?"
    order = sorted(
        scores, key=lambda at: -scores[at] - _BEST_PASSAGE * sessions.get(at // PLACES, 0)
    )
    found = [at for at in order[: 5 * limit] if db.execute(present, (at,)).fetchone()]
    return [(ids[at // PLACES], at % PLACES) for at in found[:limit]]


def terms_of(db: Connection, query: str) -> Terms:
    """Of a long query, the words that it repeats and that few sessions have."""
    query = query[:_MAX_QUERY].strip()
    counts = Counter(_telling(query))
    if "\n" in query:  # a pasted issue opens with its title
        counts.update(set(_telling(query.partition("\n")[0][:200])))
    weights = {term: min(round(1 + math.log(count)), 3) for term, count in counts.items()}
    if len(weights) <= _MAX_TERMS:
        return weights
    (total,) = db.execute("SELECT count(*) FROM sessions").fetchone()
    count = "SELECT count(*) FROM session_words WHERE session_words MATCH ?"
    worth = {}
    for term, _ in counts.most_common(_MAX_CANDIDATE_TERMS):
        if having := db.execute(count, (f'"{term}"',)).fetchone()[0]:
            worth[term] = weights[term] * math.log((total + 1) / having)
    return {term: weights[term] for term in sorted(worth, key=lambda t: -worth[t])[:_MAX_TERMS]}


def failures(db: Connection) -> list[Failure]:
    """Newest first."""
    select = f"""SELECT id, ended, passages.row, text FROM passages
        JOIN sessions ON sessions.row = passages.row / {PLACES}
        WHERE kind = '{Said.FAILURE}' ORDER BY ended DESC, passages.row DESC"""
    return [Failure(*found) for found in db.execute(select)]


def replies_after(db: Connection, failure: Failure) -> list[str]:
    """The next reply, and the one that ended that turn."""
    select = f"""SELECT text FROM passages WHERE row > ? AND row < ? AND kind = '{Said.REPLY}'
        AND is_final >= ? ORDER BY row LIMIT 1"""
    span = (failure.row, (failure.row // PLACES + 1) * PLACES)
    found = [text for is_final in (0, 1) for (text,) in db.execute(select, (*span, is_final))]
    return list(dict.fromkeys(found))


def _telling(text: str) -> list[str]:
    every = [*words.tokens(text), *words.identifier_parts(text)]
    return [word for word in every if word not in words.STOP_WORDS] or every


def _phrases(query: str) -> list[str]:
    """Quotes make a phrase in a query that was typed. In pasted text they are only punctuation."""
    if len(query) > 200 or "\n" in query.strip():
        return []
    quoted = map(words.tokens, re.findall(r'["“]([^"”]+)["”]', query))
    return [" ".join(tokens) for tokens in quoted if tokens]


def _allowed(db: Connection, only: Only) -> list[int]:
    """Newest first."""
    select = """SELECT row FROM sessions WHERE ended >= ? AND ? IN ('', branch) AND id != ?
        AND (?4 = '' OR EXISTS (SELECT 1 FROM json_each(files) WHERE instr(key, ?4)))
        ORDER BY ended DESC, id"""
    return [row for (row,) in db.execute(select, (only.since, only.branch, only.but, only.file))]


def _session_scores(db: Connection, terms: Terms) -> dict[int, float]:
    finals = _scores(db, "final_words", terms)
    return {
        row: _WHOLE_SESSION * score + _FINAL_REPLIES * finals.get(row, 0)
        for row, score in _scores(db, "session_words", terms).items()
    }


def _passage_scores(db: Connection, terms: Terms, sessions: Collection[int]) -> dict[int, float]:
    within = f"AND +rowid / {PLACES} IN ({', '.join(map(str, sessions))})"
    return _scores(db, "passage_words", terms, within)


def _scores(db: Connection, table: str, terms: Terms, within: str = "") -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    select = f"SELECT rowid, -bm25({table}) FROM {table} WHERE {table} MATCH ? {within}"
    for weight in set(terms.values()):
        expression = " OR ".join(f'"{term}"' for term in terms if terms[term] == weight)
        for row, score in db.execute(select, (expression,)):
            scores[row] += weight * score
    return scores


def _listed(db: Connection, row: int, passage: int = 0) -> Listed:
    select = """SELECT id, host, title, branch, ended, files,
        coalesce((SELECT text FROM passages WHERE row = ?), ending) FROM sessions WHERE row = ?"""
    id, host, title, branch, ended, files, text = db.execute(select, (passage, row)).fetchone()
    return Listed(row, id, host, title, branch, ended, json.loads(files), text, passage % PLACES)
