"""Make the rows of one file match its entries, touching only those that differ."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from itertools import count
from typing import NamedTuple, Union

from memloop.disk.folder import Folder
from memloop.format import headings
from memloop.format.page import Page
from memloop.format.slot import Slot
from memloop.index import disputes, edits, namesakes, rows
from memloop.index.freshness import Behind
from memloop.index.index import entry_from
from memloop.index.loading import safe_entry
from memloop.index.ranking import ranks
from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.model.files import FileRole, MemoryFile
from memloop.model.schema import Schema
from memloop.model.sections import Role
from memloop.model.settle import settle, wording
from memloop.records import replace

_AS_WRITTEN = "written_id, status, role, rank, strayed, text, fields"
_BATCH = 2000
_FREE_FORM = (Role.OTHER, Role.CONVENTIONS)  # the others are logs, which people add to at the end


class _Known(NamedTuple):
    """What ranking needs to know of a slot that is in the index."""

    row: int
    moment: str
    is_typed: bool
    rank: str


class _New(NamedTuple):
    digest: str
    entry: Entry
    moment: str
    is_typed: bool


_Copy = Union[_Known, _New]


class Copies:
    """`allowance` is how many changed entries there is time for; past it, `Behind` is raised."""

    def __init__(
        self, db: sqlite3.Connection, folder: Folder, schema: Schema, allowance: int | None
    ) -> None:
        self._folder = folder
        self._db = db
        self._schema = schema
        self._allowance = allowance
        self._next_row = db.execute("SELECT coalesce(max(row), 0) + 1 FROM copies").fetchone()[0]
        self._ids_to_settle: set[str] = set()
        self._keys_to_judge: set[str] = set()

    def match(self, page: Page) -> None:
        known = self._known(page.file)
        found: dict[int, _Known] = {}
        for slot in (slot for section in page.sections for slot in section):
            if known and (same := known.get(slot.digest)):
                found[slot.start] = same.pop()
        gone = [copy.row for same in known.values() for copy in same]
        self._spend(sum(map(len, page.sections)) - len(found) + len(gone))
        for row in gone:
            self._delete(row)

        for section in page.sections:
            copies: list[_Copy] = [
                found.get(slot.start) or self._read(page.file, slot) for slot in section
            ]
            self._write(copies, self._ranks(page.file, section[0], copies))

    def finish(self) -> None:
        while self._ids_to_settle:
            self._settle(self._ids_to_settle.pop())
        disputes.rejudge(self._db, self._keys_to_judge)

    def _known(self, file: MemoryFile) -> dict[str, list[_Known]]:
        select = "SELECT digest, row, moment, typed, rank FROM copies WHERE file = ?"
        known = defaultdict(list)
        for digest, *columns in self._db.execute(select, (file.name,)):
            known[digest].append(_Known(*columns))
        for same in known.values():
            same.sort(key=lambda copy: copy.rank, reverse=True)
        return known

    def _spend(self, entries: int) -> None:
        if self._allowance is not None:
            self._allowance -= entries
            if self._allowance < 0:
                raise Behind

    def _ranks(self, file: MemoryFile, first: Slot, copies: list[_Copy]) -> list[str]:
        is_cold = headings.is_cold(file, first.heading)
        return ranks(
            copies,
            is_cold=is_cold,
            is_by_hand=not is_cold and file.role in (FileRole.NOTES, FileRole.TOPIC),
            leads_from_top=self._schema.section(first.heading).role in _FREE_FORM,
        )

    def _write(self, copies: list[_Copy], new_ranks: list[str]) -> None:
        new = []
        for copy, rank in zip(copies, new_ranks):
            if isinstance(copy, _New):
                new.append(rows.Placed(copy.entry, copy.digest, rank))
            elif copy.rank != rank:
                self._db.execute("UPDATE copies SET rank = ? WHERE row = ?", (rank, copy.row))
        for start in range(0, len(new), _BATCH):
            self._insert(new[start : start + _BATCH])

    def _read(self, file: MemoryFile, slot: Slot) -> _New:
        entry = safe_entry(file, slot, self._schema)
        return _New(slot.digest, entry, rows.moment(entry), entry.is_typed)

    def _insert(self, batch: list[rows.Placed]) -> None:
        db, first = self._db, self._next_row
        self._next_row += len(batch)
        entries = [(row, placed.entry) for row, placed in enumerate(batch, first)]
        db.executemany(rows.INSERT, map(rows.copy_row, count(first), batch))
        db.executemany(
            "INSERT INTO search (rowid, head, body, parts, labels) VALUES (?, ?, ?, ?, ?)",
            [(row, *rows.search_row(entry)) for row, entry in entries],
        )
        db.executemany(
            "INSERT INTO folded VALUES (?, ?)", [(r, rows.folded(e)) for r, e in entries]
        )
        terms = sorted((*term, row) for row, entry in entries for term in rows.terms(entry))
        db.executemany("INSERT INTO terms VALUES (?, ?, ?)", terms)
        self._keys_to_judge.update(value for term, value, _ in terms if term == Term.CLAIM)
        twice = """SELECT new.written_id FROM copies new JOIN copies other USING (written_id)
            WHERE new.row >= ? AND other.row <> new.row"""
        self._ids_to_settle.update(id for (id,) in db.execute(twice, (first,)))

    def _delete(self, row: int) -> None:
        db = self._db
        select = f"SELECT {_AS_WRITTEN} FROM copies WHERE row = ?"
        entry = entry_from(*db.execute(select, (row,)).fetchone())
        self._ids_to_settle.add(entry.id)
        self._note_keys(row)
        # The search table keeps no text, so it must be told what the row held.
        db.execute(
            """INSERT INTO search (search, rowid, head, body, parts, labels)
            VALUES ('delete', ?, ?, ?, ?, ?)""",
            (row, *rows.search_row(entry)),
        )
        for table in ("folded", "terms", "copies"):
            db.execute(f"DELETE FROM {table} WHERE row = ?", (row,))

    def _settle(self, id: str) -> None:
        select = f"SELECT row, {_AS_WRITTEN} FROM copies WHERE written_id = ? ORDER BY rank, file"
        copies = {row: entry_from(*rest) for row, *rest in self._db.execute(select, (id,))}
        for row, own_id in namesakes.own_ids(copies).items():
            self._rename(row, copies.pop(row), own_id)
        written = list(copies.values())
        for row, outcome in zip(copies, settle(written, self._replaced_wordings(written))):
            self._db.execute(
                "UPDATE copies SET id = ?, shown = ?, status = ? WHERE row = ?",
                (outcome.id, outcome.is_shown, outcome.status, row),
            )
            self._note_keys(row)

    def _rename(self, row: int, entry: Entry, id: str) -> None:
        (digest,) = self._db.execute("SELECT digest FROM copies WHERE row = ?", (row,)).fetchone()
        self._delete(row)
        renamed = replace(entry, id=id, status=entry.written_status)
        self._insert([rows.Placed(renamed, digest, entry.rank)])

    def _replaced_wordings(self, copies: list[Entry]) -> set[str]:
        hot = [copy for copy in copies if copy.file.is_shared and not copy.is_cold]
        if len(set(map(wording, hot))) < 2:  # as good as always, so git is seldom asked
            return set()
        return edits.replaced_wordings(self._folder, hot[0].usual_file, hot[0].id, self._schema)

    def _note_keys(self, row: int) -> None:
        select = "SELECT term FROM terms INDEXED BY terms_of_copy WHERE row = ? AND type = ?"
        self._keys_to_judge.update(key for (key,) in self._db.execute(select, (row, Term.CLAIM)))
