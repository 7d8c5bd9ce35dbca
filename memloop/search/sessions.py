"""Rank past sessions and their passages, and answer the other questions about history's index."""

from __future__ import annotations

import heapq
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import islice

from memloop.base import Record, replace
from memloop.history.index import PLACES
from memloop.index.database import Connection
from memloop.model import Said
from memloop.search.query import Query
from memloop.text import vocabulary, words
from memloop.text.vocabulary import stem

# A session's score is the sum of three BM25 scores. A final reply is the model's own summary of
# the work, and finds the helpful session more often than anything else does.
_FINAL_REPLIES = 1.0
_WHOLE_SESSION = 0.45
_BEST_PASSAGE = 0.15

# An answer seldom repeats the words of its question, so a passage shares in its neighbours' scores.
_NEIGHBOURS = {-2: 0.25, -1: 0.5, 0: 1.0, 1: 0.3, 2: 0.15}
_MOST_TO_READ = 10
_CAME_BACK = 0.1  # of the best passage's score; a reversal seldom repeats all of the question

_MAX_CANDIDATE_TERMS = 400
_MAX_TERMS = 60
_SHORTLIST = 10  # sessions, beyond the limit, whose passages are scored

# A session stands out if it scores twice what the fifth best does, which matches only by chance.
_RANK_OF_CHANCE = 5
_LEAD = 2
_RIVAL = 0.6  # of the best score; a later session that amends a decision has about as much
_FEWEST_SHARED = 6
_LEAD_OF_A_SEQUEL = 2.5
_FEWEST_SHARED_BY_A_SEQUEL = 4
_MOST_CHARS_OF_A_SESSION = 4000
_RARE = 0.1  # the share of the sessions that have such a word, at most
_MOST_TERMS_OF_A_PROMPT = 30
_FEWEST_PROMPTS = 50
_HAS_PASSAGE = "SELECT 1 FROM passages WHERE row = ?"

Terms = dict[str, int]  # each with its weight


class Only(Record):
    since: str = ""
    branch: str = ""
    file: str = ""  # part of a path
    but: str = ""  # a session's id


class Listed(Record):
    id: str
    host: str
    title: str
    branch: str
    ended: str
    is_scripted: bool
    files: dict[str, str]
    text: str  # the passage that matched, or else how the session ended
    passage: int = 0  # the number of that passage
    to_read: tuple[int, ...] = ()  # its passages that are among the best of all the results
    last_word: tuple[int, str] = (0, "")  # where a later turn came back to the matter, and how


def newest(db: Connection, only: Only, limit: int) -> list[Listed]:
    return [_listed(db, row) for row in _allowed(db, only)[:limit]]


def saving(db: Connection, entry: str) -> Listed | None:
    """Find the first session that saved an entry. A later one can only have repeated it."""
    select = "SELECT row FROM sessions WHERE instr(' ' || saved || ' ', ?) ORDER BY ended LIMIT 1"
    found = db.execute(select, (f" {entry} ",)).fetchone()
    return _listed(db, found[0]) if found else None


def ranked(db: Connection, query: str, terms: Terms, only: Only, limit: int) -> list[Listed]:
    allowed = _allowed(db, only)
    for phrase in Query(query).phrases:
        having = _scores(db, "session_words", {phrase: 1})
        # A quote that no session has was probably pasted, and its other words can still match.
        allowed = [row for row in allowed if row in having] or allowed
    whole = _scores(db, "session_words", terms)
    finals = _scores(db, "final_words", terms)
    scores = {
        row: _WHOLE_SESSION * whole[row] + _FINAL_REPLIES * finals[row]
        for row in allowed
        if row in whole
    }
    shortlist = sorted(scores, key=lambda row: -scores[row])[: limit + _SHORTLIST]

    passages = _passage_scores(db, terms, shortlist)
    best = {passage // PLACES: passage for passage in sorted(passages, key=passages.__getitem__)}
    for row, passage in best.items():
        scores[row] += _BEST_PASSAGE * passages[passage]
    found = sorted(shortlist, key=lambda row: -scores[row])[:limit]
    to_read = _worth_reading(db, passages, {row: whole[row] for row in found})
    listed = {row: _listed(db, row, best.get(row, 0), to_read) for row in found}
    return [
        replace(listed[row], last_word=_last_word(db, best.get(row, 0), passages)) for row in found
    ]


def _last_word(db: Connection, best: int, scores: dict[int, float]) -> tuple[int, str]:
    """Find the last turn that came back to what a passage is about. It may have reversed that."""
    select = f"""SELECT row, text FROM passages WHERE (is_final OR kind = '{Said.PROMPT}')
        AND row >= (SELECT min(row) FROM passages WHERE row > ?1 AND kind = '{Said.PROMPT}')
        AND row < ?2 ORDER BY row DESC"""
    for row, text in db.execute(select, (best, (best // PLACES + 1) * PLACES)) if best else ():
        if scores.get(row, 0) > _CAME_BACK * scores[best]:
            return row % PLACES, text
    return 0, ""


def best_passage(db: Connection, terms: Terms, id: str) -> int:
    """Return the number of a session's best passage; 0 if none matches."""
    rows = [row for (row,) in db.execute("SELECT row FROM sessions WHERE id = ?", (id,))]
    scores = _passage_scores(db, terms, rows)
    return max(scores, key=scores.__getitem__, default=0) % PLACES


def terms_of(db: Connection, text: str) -> Terms:
    """Weigh a query's words. Of a long one, keep those that it repeats and few sessions have."""
    query = Query(text)
    counts = Counter(_words_and_names(query))
    title, _, body = query.text.partition("\n")
    if body:  # a pasted issue opens with its title
        counts.update(set(_words_and_names(Query(title[:200]))))
    weights = {term: min(round(1 + math.log(count)), 3) for term, count in counts.items()}
    if len(weights) <= _MAX_TERMS:
        return weights
    (total,) = db.execute("SELECT count(*) FROM sessions").fetchone()
    count = "SELECT count(*) FROM session_words WHERE session_words MATCH ?"
    worth = {}
    # A pasted log is full of numbers and ids, which must not crowd the words out.
    candidates = sorted(
        counts, key=lambda term: (not term.replace(" ", "").isalpha(), -counts[term])
    )
    for term in candidates[:_MAX_CANDIDATE_TERMS]:
        if having := db.execute(count, (f'"{term}"',)).fetchone()[0]:
            worth[term] = weights[term] * math.log((total + 1) / having)
    return {term: weights[term] for term in sorted(worth, key=lambda t: -worth[t])[:_MAX_TERMS]}


def standing_out(db: Connection, query: Query, but: str) -> list[Listed]:
    """List the sessions that match a prompt far better than the rest do, best first."""
    (total,) = db.execute("SELECT count(*) FROM sessions").fetchone()
    having = {term: _count_having(db, "session_stems", term) for term in query.terms[:200]}
    # A word that half of the sessions have counts for nothing, and is slow to look up.
    rare = [term for term in having if 0 < having[term] <= max(total / 2, 2)]
    rare = sorted(rare, key=having.__getitem__)[:_MOST_TERMS_OF_A_PROMPT]
    scores = _scores(db, "session_words", dict.fromkeys(rare, 1))
    for (row,) in db.execute("SELECT row FROM sessions WHERE id = ?", (but,)):
        scores.pop(row, None)
    best = heapq.nlargest(_RANK_OF_CHANCE, scores, key=scores.__getitem__)
    if not best or _count_matching(db, rare, best[0]) < _FEWEST_SHARED:
        return []
    by_chance = scores[best[-1]] if len(best) == _RANK_OF_CHANCE else 0
    # It takes more than three words that no other session has. But among very few sessions no
    # word is rare, and so every score is next to nothing.
    floor = 5 + 3 * math.log(total + 1) if total >= _RANK_OF_CHANCE else 0
    if scores[best[0]] < max(_LEAD * by_chance, floor):
        return []
    rivals = [row for row in best if scores[row] >= _RIVAL * scores[best[0]]]
    sequels = [row for row in _sequels(db, best[0], total, but) if row not in rivals]
    return [_listed(db, row) for row in [best[0], *sequels, *rivals[1:]]]


def _sequels(db: Connection, row: int, total: int, but: str) -> list[int]:
    """Find a later session on the same matter. It may amend this one in words of its own."""
    (text,) = db.execute("SELECT words FROM session_words WHERE rowid = ?", (row,)).fetchone()
    terms = Query(text[:_MOST_CHARS_OF_A_SESSION]).terms
    telling = [term for term in terms if not vocabulary.is_everyday(term) and not term.isdigit()]
    having = {term: _count_having(db, "session_stems", term) for term in telling}
    rare = [term for term in telling if 2 <= having[term] <= max(total * _RARE, 3)]
    rare = sorted(rare, key=having.__getitem__)[:_MAX_TERMS]
    scores = _scores(db, "session_words", dict.fromkeys(rare, 1))
    scores.pop(row, None)
    best = heapq.nlargest(_RANK_OF_CHANCE, scores, key=scores.__getitem__)
    by_chance = scores[best[-1]] if len(best) == _RANK_OF_CHANCE else 0
    select = """SELECT row FROM sessions WHERE id != ?
        AND ended > (SELECT ended FROM sessions WHERE row = ?) ORDER BY ended DESC"""
    for (later,) in db.execute(select, (but, row)).fetchall():
        stands_out = later in best and scores[later] >= _LEAD_OF_A_SEQUEL * by_chance
        if stands_out and _count_matching(db, rare, later) >= _FEWEST_SHARED_BY_A_SEQUEL:
            return [later]
    return []


def count_prompts(db: Connection) -> int:
    select = f"SELECT count(*) FROM passages WHERE kind = '{Said.PROMPT}'"
    return int(db.execute(select).fetchone()[0])


def share_of_prompts(db: Connection, terms: Collection[str]) -> dict[str, float]:
    """Measure the share of the person's prompts that have each word; empty if they are few."""
    total = count_prompts(db)
    if total < _FEWEST_PROMPTS:
        return {}
    return {term: _count_having(db, "prompt_stems", term) / total for term in terms}


def _count_having(db: Connection, table: str, term: str) -> int:
    found = db.execute(f"SELECT doc FROM {table} WHERE term = ?", (stem(term),)).fetchone()
    return int(found[0]) if found else 0


def _count_matching(db: Connection, terms: list[str], row: int) -> int:
    select = "SELECT 1 FROM session_words WHERE session_words MATCH ? AND rowid = ?"
    return sum(db.execute(select, (f'"{term}"', row)).fetchone() is not None for term in terms)


def _words_and_names(query: Query) -> list[str]:
    """List the words, and then names such as `late_fee`, which say more than their parts do."""
    names = map(words.tokens, re.findall(r"\w{2,}(?:[._]\w+)+", query.text))
    return query.words + [" ".join(pair) for name in names for pair in zip(name, name[1:])]


def _allowed(db: Connection, only: Only) -> list[int]:
    """List the rows of the sessions that a filter allows, newest first."""
    select = """SELECT row FROM sessions WHERE ended >= ? AND ? IN ('', branch) AND id != ?
        AND (?4 = '' OR EXISTS (SELECT 1 FROM json_each(files) WHERE instr(key, ?4)))
        ORDER BY ended DESC, id"""
    return [row for (row,) in db.execute(select, (only.since, only.branch, only.but, only.file))]


def _worth_reading(db: Connection, own: dict[int, float], sessions: dict[int, float]) -> list[int]:
    """Choose these sessions' best passages, by their own, neighbours' and session's scores."""
    scores: dict[int, float] = defaultdict(float)
    for passage, score in own.items():
        if passage // PLACES in sessions:
            for distance, share in _NEIGHBOURS.items():
                scores[passage - distance] += share * score
    order = sorted(scores, key=lambda at: -scores[at] - sessions.get(at // PLACES, 0))
    present = (at for at in order if db.execute(_HAS_PASSAGE, (at,)).fetchone())
    return sorted(islice(present, _MOST_TO_READ))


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


def _listed(db: Connection, row: int, passage: int = 0, to_read: Collection[int] = ()) -> Listed:
    select = """SELECT id, host, title, branch, ended, is_scripted, files,
        coalesce((SELECT text FROM passages WHERE row = ?), ending) FROM sessions WHERE row = ?"""
    *labels, is_scripted, files, text = db.execute(select, (passage, row)).fetchone()
    id, host, title, branch, ended = labels
    own = tuple(at % PLACES for at in to_read if at // PLACES == row)
    found = Listed(id, host, title, branch, ended, bool(is_scripted), json.loads(files), text)
    return replace(found, passage=passage % PLACES, to_read=own)
