"""Make the rows of one file match its entries, touching only those that differ."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from typing import NamedTuple

from memloop.format import names
from memloop.format.entry import Entry
from memloop.format.page import Page
from memloop.format.reading import is_cold, runs_newest_first
from memloop.format.schema import Schema
from memloop.format.slot import Slot
from memloop.index import disputes, rows
from memloop.index.freshness import Behind
from memloop.index.loading import safe_entry
from memloop.index.settle import settle


class _Row(NamedTuple):
    n: int
    stamp: str
    typed: bool
    rank: str


class Copies:
    def __init__(self, db: sqlite3.Connection, schema: Schema, allowance: int | None) -> None:
        self.allowance = allowance  # how many more entries there is time for
        self._db, self._schema = db, schema
        self._next = db.execute("SELECT coalesce(max(n), 0) + 1 FROM copies").fetchone()[0]
        self._ids: set[str] = set()
        self._keys: set[str] = set()

    def match(self, page: Page) -> None:
        known = defaultdict(list)
        query = (
            "SELECT digest, n, stamp, typed, rank FROM copies WHERE file = ? ORDER BY digest, stamp, typed, rank DESC"
        )
        for digest, *row in self._db.execute(query, (page.name,)):
            known[digest].append(_Row(*row))
        sections: dict[tuple[str, bool], list[tuple[Slot, _Row | None]]] = defaultdict(list)
        for part in page.parts:
            placed = sections[part.key, is_cold(page.name, part.heading)]
            placed += [(slot, same.pop() if (same := known.get(slot.digest)) else None) for slot in part.slots]
        gone = [row.n for same in known.values() for row in same]
        self._spend(len(gone) + sum(row is None for placed in sections.values() for _, row in placed))
        for n in gone:
            self._delete(n)
        for (_, cold), placed in sections.items():
            self._match_section(page.name, placed, cold)

    def finish(self) -> None:
        for id in self._ids:
            self._settle(id)
        disputes.rejudge(self._db, self._keys)

    def _spend(self, entries: int) -> None:
        if self.allowance is not None:
            self.allowance -= entries
            if self.allowance < 0:
                raise Behind

    def _match_section(self, name: str, placed: list[tuple[Slot, _Row | None]], cold: bool) -> None:
        """An entry's rank is its time, or that of the entry before it, and then its position."""
        found = [(slot, row or safe_entry(name, slot, self._schema)) for slot, row in placed]
        times = [(x.stamp, x.typed) if isinstance(x, _Row) else (rows.stamp(x), not x.time) for _, x in found]
        if name == names.MEMORY and runs_newest_first([stamp for stamp, typed in times if stamp and typed]):
            found, times = found[::-1], times[::-1]
        latest = ""
        for position, ((slot, item), (stamp, _)) in enumerate(zip(found, times)):
            latest = max(latest, stamp)
            rank = f"{stamp or latest:<20}{not cold:d}{position:07}"
            if isinstance(item, Entry):
                self._insert(slot, item, rank)
            elif item.rank != rank:
                self._db.execute("UPDATE copies SET rank = ? WHERE n = ?", (rank, item.n))

    def _insert(self, slot: Slot, entry: Entry, rank: str) -> None:
        db, n = self._db, self._next
        self._next += 1
        if db.execute("SELECT 1 FROM copies WHERE stated_id = ?", (entry.id,)).fetchone():
            self._ids.add(entry.id)
        row = rows.copy_row(n, slot.digest, entry, rank)
        db.execute(f"INSERT INTO copies VALUES ({', '.join('?' * len(row))})", row)
        db.execute(
            "INSERT INTO search (rowid, head, body, parts, labels) VALUES (?, ?, ?, ?, ?)", (n, *rows.search_row(entry))
        )
        db.execute("INSERT INTO folded VALUES (?, ?)", (n, rows.folded(entry)))
        terms = rows.terms(entry)
        db.executemany("INSERT INTO terms VALUES (?, ?, ?)", [(*term, n) for term in terms])
        self._keys.update(term for kind, term in terms if kind == "claim")

    def _delete(self, n: int) -> None:
        db = self._db
        entry = _as_written(*db.execute("SELECT text, fields FROM copies WHERE n = ?", (n,)).fetchone())
        self._ids.add(entry.id)
        self._note_keys(n)
        # The search table keeps no text, so it must be told what the row held.
        forget = "INSERT INTO search (search, rowid, head, body, parts, labels) VALUES ('delete', ?, ?, ?, ?, ?)"
        db.execute(forget, (n, *rows.search_row(entry)))
        for table in ("folded", "terms", "copies"):
            db.execute(f"DELETE FROM {table} WHERE n = ?", (n,))

    def _settle(self, id: str) -> None:
        query = "SELECT n, text, fields FROM copies WHERE stated_id = ? ORDER BY rank, file"
        found = self._db.execute(query, (id,)).fetchall()
        verdicts = settle([_as_written(text, fields) for _, text, fields in found]) if found else []
        for (n, _, _), verdict in zip(found, verdicts):
            self._db.execute("UPDATE copies SET id = ?, shown = ?, state = ? WHERE n = ?", (*verdict, n))
            self._note_keys(n)

    def _note_keys(self, n: int) -> None:
        query = "SELECT term FROM terms INDEXED BY terms_of_copy WHERE n = ? AND kind = 'claim'"
        self._keys.update(key for (key,) in self._db.execute(query, (n,)))


def _as_written(text: str, fields: str) -> Entry:
    return Entry(**json.loads(fields), text=text)
