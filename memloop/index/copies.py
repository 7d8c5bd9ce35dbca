"""Make the rows of one file match its entries, touching only those that differ."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from memloop.disk.folder import Folder
from memloop.format import headings
from memloop.format.page import Page
from memloop.format.slot import Slot
from memloop.index import disputes, edits, namesakes, rows
from memloop.index.filter import marks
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
_FREE_FORM = (Role.OTHER, Role.CONVENTIONS)  # the others are logs, which people add to at the end


class _Known(NamedTuple):
    """What ranking needs to know of a slot that is in the index."""

    row: int
    moment: str
    is_typed: bool
    rank: str


class _New(NamedTuple):
    slot: Slot
    entry: Entry
    moment: str
    is_typed: bool


_Placed = list[tuple[Slot, "_Known | None"]]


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
        sections: dict[tuple[str, bool], _Placed] = defaultdict(list)
        added = 0
        for part in page.parts:
            placed = sections[part.key, headings.is_cold(page.file, part.heading)]
            for slot in part.slots:
                same = known.get(slot.digest)
                added += not same
                placed.append((slot, same.pop() if same else None))
        gone = [copy.row for same in known.values() for copy in same]
        self._spend(added + len(gone))
        for row in gone:
            self._delete(row)
        for (_, is_cold), placed in sections.items():
            self._match_section(page.file, placed, is_cold)

    def finish(self) -> None:
        while self._ids_to_settle:
            self._settle(self._ids_to_settle.pop())
        disputes.rejudge(self._db, self._keys_to_judge)

    def _known(self, file: MemoryFile) -> dict[str, list[_Known]]:
        select = """SELECT digest, row, moment, typed, rank FROM copies WHERE file = ?
            ORDER BY digest, moment, typed, rank DESC"""
        known = defaultdict(list)
        for digest, *columns in self._db.execute(select, (file.name,)):
            known[digest].append(_Known(*columns))
        return known

    def _spend(self, entries: int) -> None:
        if self._allowance is not None:
            self._allowance -= entries
            if self._allowance < 0:
                raise Behind

    def _match_section(self, file: MemoryFile, placed: _Placed, is_cold: bool) -> None:
        if not placed:
            return
        copies: list[_Known | _New] = [known or self._read(file, slot) for slot, known in placed]
        is_by_hand = not is_cold and file.role in (FileRole.NOTES, FileRole.TOPIC)
        is_free_form = self._schema.section(placed[0][0].heading).role in _FREE_FORM
        found = ranks(copies, is_cold=is_cold, is_by_hand=is_by_hand, leads_from_top=is_free_form)
        for copy, rank in zip(copies, found):
            if isinstance(copy, _New):
                self._insert(copy.slot.digest, copy.entry, rank)
            elif copy.rank != rank:
                self._db.execute("UPDATE copies SET rank = ? WHERE row = ?", (rank, copy.row))

    def _read(self, file: MemoryFile, slot: Slot) -> _New:
        entry = safe_entry(file, slot, self._schema)
        return _New(slot, entry, rows.moment(entry), entry.is_typed)

    def _insert(self, digest: str, entry: Entry, rank: str) -> None:
        db = self._db
        row = self._next_row
        self._next_row += 1
        if db.execute("SELECT 1 FROM copies WHERE written_id = ?", (entry.id,)).fetchone():
            self._ids_to_settle.add(entry.id)
        columns = rows.copy_row(row, digest, entry, rank)
        insert = f"INSERT INTO copies ({', '.join(columns)}) VALUES ({marks(len(columns))})"
        db.execute(insert, list(columns.values()))
        db.execute(
            "INSERT INTO search (rowid, head, body, parts, labels) VALUES (?, ?, ?, ?, ?)",
            (row, *rows.search_row(entry)),
        )
        db.execute("INSERT INTO folded VALUES (?, ?)", (row, rows.folded(entry)))
        terms = rows.terms(entry)
        db.executemany("INSERT INTO terms VALUES (?, ?, ?)", [(*term, row) for term in terms])
        self._keys_to_judge.update(value for term, value in terms if term is Term.CLAIM)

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
        self._insert(digest, replace(entry, id=id, status=entry.written_status), entry.rank)

    def _replaced_wordings(self, copies: list[Entry]) -> set[str]:
        hot = [copy for copy in copies if copy.file.is_shared and not copy.is_cold]
        if len(set(map(wording, hot))) < 2:  # as good as always, so git is seldom asked
            return set()
        return edits.replaced_wordings(self._folder, hot[0].usual_file, hot[0].id, self._schema)

    def _note_keys(self, row: int) -> None:
        select = "SELECT term FROM terms INDEXED BY terms_of_copy WHERE row = ? AND type = ?"
        self._keys_to_judge.update(key for (key,) in self._db.execute(select, (row, Term.CLAIM)))
