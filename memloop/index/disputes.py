"""Keep the table of entries that are at odds.

Entries are compared only with those that share a key, and a key's verdicts depend only on the entries that
have it. So the table is the same whether it was built at once or an entry at a time.
"""

from __future__ import annotations

import sqlite3
from functools import lru_cache
from itertools import combinations

from memloop.format import names
from memloop.format.entry import Entry, covers
from memloop.index.reader import entry_from
from memloop.text import contradiction
from memloop.text.claims import Claim, claims

_MAX_SHARING_A_KEY = 24
# More values than this for one subject are a list of things, not a disagreement.
_MAX_RIVAL_VALUES = 4
_STRUCTURAL = {"=": "two versions of one entry", ">": "two corrections of one entry"}


def keys(entry: Entry) -> set[str]:
    if entry.kind != "note" or entry.status != "live":
        return set()
    found = {f"={entry.rival or entry.id}", *(f">{id}" for id in entry.supersedes)}
    if entry.section != names.COMPLETED:  # a record of the past contradicts nothing
        found.update(key for claim in _claims(entry.text) for key in contradiction.keys(claim))
    return found


def rejudge(db: sqlite3.Connection, changed: set[str]) -> None:
    db.executemany("DELETE FROM pairs WHERE key = ?", ((key,) for key in changed))
    query = f"""SELECT n, id, state, rank, text, fields FROM terms JOIN copies USING (n)
        WHERE terms.kind = 'claim' AND term = ? AND shown AND state = 'live' LIMIT {_MAX_SHARING_A_KEY + 1}"""
    for key in changed:
        rows = db.execute(query, (key,)).fetchall()
        if 2 <= len(rows) <= _MAX_SHARING_A_KEY:
            pairs = _at_odds(key, {n: entry_from(*row) for n, *row in rows})
            both_ways = [row for a, b, why in pairs for row in ((a, b, key, why), (b, a, key, why))]
            db.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?)", both_ways)


def _at_odds(key: str, entries: dict[int, Entry]) -> list[tuple[int, int, str]]:
    sharing = {n: [c for c in _claims(e.text) if key in _keys(c)] for n, e in entries.items()}
    is_series = len({claim.values for found in sharing.values() for claim in found}) > _MAX_RIVAL_VALUES
    pairs = []
    for (a, first), (b, second) in combinations(entries.items(), 2):
        if first.id in second.stands or second.id in first.stands or first.text == second.text:
            continue
        if key[0] in _STRUCTURAL:
            pairs.append((a, b, _STRUCTURAL[key[0]]))
        elif _apply_together(first, second):
            reasons = {contradiction.judge(ours, theirs) for ours in sharing[a] for theirs in sharing[b]}
            if reasons := reasons - {"", contradiction.VALUE if is_series else ""}:
                pairs.append((a, b, min(reasons)))
    return pairs


def _apply_together(first: Entry, second: Entry) -> bool:
    apart = [(first.group, second.group)]
    if first.is_personal and second.is_personal:
        apart.append((first.branch, second.branch))
    if any(ours and theirs and ours != theirs for ours, theirs in apart):
        return False
    return covers(first.scope, second.scope) or covers(second.scope, first.scope)


@lru_cache(maxsize=20_000)
def _claims(text: str) -> list[Claim]:
    return claims(text)


@lru_cache(maxsize=20_000)
def _keys(claim: Claim) -> set[str]:
    return contradiction.keys(claim)
