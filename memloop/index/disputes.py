"""Keep the table of entries that are at odds.

Entries are compared only with those that share a key, and a key's disputes depend only on the
entries that have it. So the table is the same whether it was built at once or an entry at a time.
"""

from __future__ import annotations

import sqlite3

from memloop.conflicts import contradiction
from memloop.index.index import entry_from
from memloop.index.tables import Term

_MAX_SHARING_A_KEY = 24


def rejudge(db: sqlite3.Connection, keys: set[str]) -> None:
    db.executemany("DELETE FROM disputes WHERE key = ?", ((key,) for key in keys))
    select = """SELECT row, id, status, role, rank, strayed, text, fields
        FROM terms JOIN copies USING (row)
        WHERE type = ? AND term = ? AND shown AND status = 'live' LIMIT ?"""
    for key in keys:
        sharing = db.execute(select, (Term.CLAIM, key, _MAX_SHARING_A_KEY + 1)).fetchall()
        if not 2 <= len(sharing) <= _MAX_SHARING_A_KEY:
            continue
        entries = {row: entry_from(*columns) for row, *columns in sharing}
        for one, other, why in contradiction.at_odds(key, entries):
            both_ways = [(one, other, key, why), (other, one, key, why)]
            db.executemany("INSERT INTO disputes VALUES (?, ?, ?, ?)", both_ways)
