"""Bring the index up to date with the files, then settle their copies and their disputes."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import chain, count
from typing import NamedTuple

from memloop.base import replace
from memloop.conflicts import contradiction
from memloop.format import headings
from memloop.format.page import Page, read_page
from memloop.format.reading import runs_newest_first
from memloop.format.slots import Slot
from memloop.index import database, rows
from memloop.index.database import Facts, Term
from memloop.index.index import entry_from
from memloop.index.rows import safe_entry
from memloop.model import Entry, FileRole, Kind, MemoryFile, Role, Schema, files
from memloop.model.settle import Outcome, settle
from memloop.places import Folder

_CACHE_KB = 64_000  # it is used only as needed, and spares a rebuild most of its writes
_LAST_POSITION = 9_999_999


_MAX_SHARING_A_KEY = 24


_AS_WRITTEN = "written_id, status, role, rank, strayed, text, fields"
_SEARCHED = "head, body, parts, labels, applies"
_BATCH = 2000
_FREE_FORM = (Role.OTHER, Role.CONVENTIONS)  # the others are logs, which people add to at the end


def refresh(db: sqlite3.Connection, folder: Folder, *, quickly: bool) -> None:
    """Read the files that have changed; with `quickly`, only those that a hook has time for."""
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    with db:
        db.execute("BEGIN IMMEDIATE")
        changed = database.changed_files(db, folder)  # another process may have got here first
        schema = database.stored_schema(db)
        if schema is None or files.SCHEMA in changed:
            schema = _update_schema(db, folder, changed.get(files.SCHEMA, ""), schema)
            changed = database.changed_files(db, folder)
        changed.pop(files.SCHEMA, None)
        copies = Copies(db, schema)
        for file in database.urgent(folder, changed) if quickly else changed:
            _update_page(db, folder, copies, file, changed[file])
        copies.finish()


def _update_schema(
    db: sqlite3.Connection, folder: Folder, signature: str, old: Schema | None
) -> Schema:
    schema, problem = rows.load_schema(folder)
    if (
        old
        and len({frozenset((s.name, s.role) for s in each.sections) for each in (old, schema)}) > 1
    ):
        # Any entry's section or role may have changed, so all are read again.
        db.execute("UPDATE copies SET digest = row")
        db.execute("UPDATE files SET signature = '?', checksum = ''")
    db.execute("REPLACE INTO meta VALUES ('schema', ?)", (schema.to_json(),))
    _note_file(db, files.SCHEMA, Facts((problem,) if problem else ()), signature)
    return schema


def _note_file(
    db: sqlite3.Connection, file: MemoryFile, facts: Facts, signature: str, checksum: str = ""
) -> None:
    row = file.name, signature, checksum, facts.to_json()
    db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", row)


def _update_page(
    db: sqlite3.Connection, folder: Folder, copies: Copies, file: MemoryFile, signature: str
) -> None:
    is_there = bool(signature) or file in folder.pages()
    source, problem = rows.load(folder, file) if is_there else ("", None)
    checksum = "" if problem or not signature else sha256(source.encode()).hexdigest()
    only_touched = "UPDATE files SET signature = ? WHERE name = ? AND checksum = ?"
    if checksum and db.execute(only_touched, (signature, file.name, checksum)).rowcount:
        return
    page = read_page(file, source)
    copies.match(page)
    if is_there:
        facts = Facts((problem,)) if problem else rows.facts_of(page)
        _note_file(db, file, facts, signature, checksum)
    else:
        db.execute("DELETE FROM files WHERE name = ?", (file.name,))


def _is_newest_at_top(copies: Sequence[_Copy], *, leads_from_top: bool) -> bool:
    """Tell whether a section that people edit by hand runs from the newest to the oldest."""
    typed = [copy for copy in copies if copy.is_typed]
    days = [copy.moment for copy in typed if copy.moment]
    if runs_newest_first(days):
        return True
    return leads_from_top and bool(typed) and not runs_newest_first(days[::-1])


def _ranks(
    copies: Sequence[_Copy], *, is_cold: bool, is_reversed: bool, leads_from_top: bool
) -> list[str]:
    """Rank each entry by its time or its neighbour's, its layer, its turn, and its position.

    `leads_from_top` is for a section whose undated lines are taken to matter most at the top.
    """
    order = range(len(copies))
    found = [""] * len(copies)
    latest = ""
    for position in reversed(order) if is_reversed else order:
        copy = copies[position]
        if copy.is_typed or not is_reversed:
            latest = max(latest, copy.moment)
        # Where the top only leads by default, what was saved went to the end.
        counts_from_top = is_reversed and (copy.is_typed or not leads_from_top)
        turn = _LAST_POSITION - position if counts_from_top else position
        found[position] = f"{copy.moment or latest:<20}{int(not is_cold)}{turn:07}{position:07}"
    return found


def _judge_disputes(db: sqlite3.Connection, keys: set[str]) -> None:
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
            for pair in [(one, other), (other, one)]:
                if entries[pair[0]].kind is not Kind.SOURCE:  # the host gives that, come what may
                    db.execute("INSERT INTO disputes VALUES (?, ?, ?, ?)", (*pair, key, why))


class _Copy(NamedTuple):
    """What ranking needs to know of a slot. One that is not in the index yet has `new`."""

    row: int
    moment: str
    is_typed: bool
    rank: str
    new: rows.Placed | None = None


class Copies:
    def __init__(self, db: sqlite3.Connection, schema: Schema) -> None:
        self._db = db
        self._schema = schema
        self._next_row = db.execute("SELECT coalesce(max(row), 0) + 1 FROM copies").fetchone()[0]
        self._first_new_row = self._next_row
        self._kin_to_settle: set[str] = set()
        self._keys_to_judge: set[str] = set()

    def match(self, page: Page) -> None:
        known = self._known(page.file)
        found: dict[int, _Copy] = {}
        for slot in chain.from_iterable(page.sections):
            if known and (same := known.get(slot.digest)):
                found[slot.start] = same.pop()
        gone = [copy.row for same in known.values() for copy in same]
        for row in gone:
            self._kin_to_settle.update(self._terms_of(row, Term.KIN))
            self._delete(row)

        for section in page.sections:
            copies = [found.get(slot.start) or self._read(page.file, slot) for slot in section]
            self._write(copies, self._ranks(page.file, section[0], copies))

    def finish(self) -> None:
        """Settle anew, from what is written, every copy that a change could bear on."""
        shared = """SELECT term FROM terms new INDEXED BY terms_of_copy
            WHERE row >= ?2 AND type = ?1 AND EXISTS (
                SELECT 1 FROM terms WHERE type = ?1 AND term = new.term AND row <> new.row)"""
        found = self._db.execute(shared, (Term.KIN, self._first_new_row))
        self._kin_to_settle.update(key for (key,) in found)
        while self._kin_to_settle:
            self._settle(self._kin_of(self._kin_to_settle.pop()))
        _judge_disputes(self._db, self._keys_to_judge)

    def _known(self, file: MemoryFile) -> dict[str, list[_Copy]]:
        select = "SELECT digest, row, moment, typed, rank FROM copies WHERE file = ?"
        known = defaultdict(list)
        for digest, *columns in self._db.execute(select, (file.name,)):
            known[digest].append(_Copy(*columns))
        for same in known.values():
            same.sort(key=lambda copy: copy.rank, reverse=True)
        return known

    def _ranks(self, file: MemoryFile, first: Slot, copies: list[_Copy]) -> list[str]:
        is_cold = headings.is_cold(file, first.heading)
        is_by_hand = not is_cold and file.role in (FileRole.NOTES, FileRole.TOPIC)
        from_top = self._schema.section(first.heading).role in _FREE_FORM
        is_reversed = is_by_hand and _is_newest_at_top(copies, leads_from_top=from_top)
        return _ranks(copies, is_cold=is_cold, is_reversed=is_reversed, leads_from_top=from_top)

    def _write(self, copies: list[_Copy], new_ranks: list[str]) -> None:
        new = []
        for copy, rank in zip(copies, new_ranks):
            if copy.new:
                new.append(copy.new._replace(rank=rank))
            elif copy.rank != rank:
                self._db.execute("UPDATE copies SET rank = ? WHERE row = ?", (rank, copy.row))
        for start in range(0, len(new), _BATCH):
            self._insert(new[start : start + _BATCH])

    def _read(self, file: MemoryFile, slot: Slot) -> _Copy:
        entry = safe_entry(file, slot, self._schema)
        return _Copy(0, rows.moment(entry), entry.is_typed, "", rows.Placed(entry, slot.digest, ""))

    def _insert(self, batch: list[rows.Placed]) -> None:
        db, first = self._db, self._next_row
        self._next_row += len(batch)
        entries = [(row, placed.entry) for row, placed in enumerate(batch, first)]
        db.executemany(rows.INSERT, map(rows.copy_row, count(first), batch))
        db.executemany(
            f"INSERT INTO search (rowid, {_SEARCHED}) VALUES (?, ?, ?, ?, ?, ?)",
            [(row, *rows.search_row(entry)) for row, entry in entries],
        )
        db.executemany(
            "INSERT INTO folded VALUES (?, ?)", [(r, rows.folded(e)) for r, e in entries]
        )
        terms = sorted(
            (*term, row) for row, each in enumerate(batch, first) for term in rows.terms(each)
        )
        db.executemany("INSERT INTO terms VALUES (?, ?, ?)", terms)
        self._keys_to_judge.update(value for term, value, _ in terms if term == Term.CLAIM)

    def _delete(self, row: int) -> None:
        db = self._db
        select = f"SELECT {_AS_WRITTEN} FROM copies WHERE row = ?"
        entry = entry_from(*db.execute(select, (row,)).fetchone())
        self._keys_to_judge.update(self._terms_of(row, Term.CLAIM))
        # The search table keeps no text, so it must be told what the row held.
        db.execute(
            f"INSERT INTO search (search, rowid, {_SEARCHED}) VALUES ('delete', ?, ?, ?, ?, ?, ?)",
            (row, *rows.search_row(entry)),
        )
        for table in ("folded", "terms", "copies"):
            db.execute(f"DELETE FROM {table} WHERE row = ?", (row,))

    def _kin_of(self, key: str) -> list[int]:
        """Return the rows that have this key, and those that share any other key with them."""
        select = "SELECT row FROM terms WHERE type = ? AND term = ?"
        found: set[int] = set()
        keys, waiting = {key}, [key]
        while waiting:
            for (row,) in self._db.execute(select, (Term.KIN, waiting.pop())).fetchall():
                if row not in found:
                    found.add(row)
                    waiting += set(self._terms_of(row, Term.KIN)) - keys
                    keys.update(waiting)
        self._kin_to_settle -= keys
        return list(found)

    def _settle(self, kin: list[int]) -> None:
        placed = {row: self._placed(row) for row in kin}
        in_order = sorted(kin, key=lambda row: (placed[row].rank, placed[row].entry.file.name))
        written = [placed[row].original or placed[row].entry for row in in_order]
        outcomes = settle(written)
        for row, original, outcome in zip(in_order, written, outcomes):
            if _id_and_text(outcome.copy) != _id_and_text(placed[row].entry):
                row = self._reinsert(row, placed[row], original, outcome)
            self._db.execute(
                "UPDATE copies SET id = ?, shown = ?, status = ? WHERE row = ?",
                (outcome.id, outcome.is_shown, outcome.status, row),
            )
            self._keys_to_judge.update(self._terms_of(row, Term.CLAIM))

    def _placed(self, row: int) -> rows.Placed:
        select = f"SELECT digest, original, {_AS_WRITTEN} FROM copies WHERE row = ?"
        digest, original, *columns = self._db.execute(select, (row,)).fetchone()
        entry = entry_from(*columns)
        entry = replace(entry, status=entry.written_status)
        if not original:
            return rows.Placed(entry, digest, entry.rank)
        id, text = json.loads(original)
        return rows.Placed(entry, digest, entry.rank, replace(entry, id=id, text=text))

    def _reinsert(self, row: int, placed: rows.Placed, original: Entry, outcome: Outcome) -> int:
        """Index a copy again under the id and text that it was settled with. Return its new row."""
        is_as_written = _id_and_text(outcome.copy) == _id_and_text(original)
        self._delete(row)
        self._insert(
            [placed._replace(entry=outcome.copy, original=None if is_as_written else original)]
        )
        return int(self._next_row - 1)

    def _terms_of(self, row: int, term: Term) -> list[str]:
        select = "SELECT term FROM terms INDEXED BY terms_of_copy WHERE row = ? AND type = ?"
        return [value for (value,) in self._db.execute(select, (row, term))]


def _id_and_text(entry: Entry) -> tuple[str, str]:
    return entry.id, entry.text
