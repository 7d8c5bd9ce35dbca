"""Open the index's file, and tell which of the memory's files it is behind."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing

from memloop import __version__
from memloop.disk import fs
from memloop.index import tables
from memloop.model import files
from memloop.model.files import FileRole, MemoryFile
from memloop.model.schema import Schema
from memloop.places.folder import Folder

Connection = sqlite3.Connection
Failure = sqlite3.DatabaseError
ENGINE = f"SQLite {sqlite3.sqlite_version}"
FILE_NAME = "index-entries.sqlite"

# A file that is busy, read-only or out of space would be no better for being rebuilt.
_PASSING = ("lock", "busy", "readonly", "unable to open", "disk is full", "disk i/o")
_COLD_BYTES_FOR_A_HOOK = 200_000


def connect(path: str, wait: float) -> Connection:
    """Open the index. One that another version or machine made counts as damaged."""
    if os.path.islink(path):
        os.unlink(path)
    db = _open(path, wait)
    try:
        if not _has_tables(db):
            _create(path, wait)
        if db.execute("SELECT value FROM meta WHERE key = 'maker'").fetchone() != (_maker(path),):
            raise Failure("made elsewhere")
        db.execute("PRAGMA synchronous = NORMAL")
    except Failure:
        db.close()
        raise
    return db


def in_memory() -> Connection:
    db = _open(":memory:", 0)
    tables.create_tables(db)
    return db


def discard(path: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        fs.remove(path + suffix)


def is_passing(error: Failure) -> bool:
    return any(words in str(error).lower() for words in _PASSING)


def _open(path: str, wait: float) -> Connection:
    db = sqlite3.connect(path, timeout=wait, isolation_level=None)
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def _create(path: str, wait: float) -> None:
    try:
        with closing(_open(path, wait)) as db:
            db.execute("PRAGMA journal_mode = WAL")  # so that readers never wait for a rebuild
            _fill(db, path)
    except sqlite3.OperationalError:
        # WAL needs memory that processes share, which a network or virtual disk may not have.
        with closing(_open(path, wait)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE")
            _fill(db, path)


def _fill(db: Connection, path: str) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if not _has_tables(db):  # another process may have got here first
            tables.create_tables(db)
            db.execute("INSERT INTO meta VALUES ('maker', ?)", (_maker(path),))


def _has_tables(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is not None


def _maker(path: str) -> str:
    origin = fs.proof_of_origin(path) if os.path.exists(path) else ""
    return f"{__version__} {tables.LAYOUT} {origin}"


def changed_files(db: Connection, folder: Folder) -> dict[MemoryFile, str]:
    """Return each file that was added, changed or removed, with its present signature."""
    known = dict(db.execute("SELECT name, signature FROM files"))
    changed = {}
    schema = fs.signature(folder.location(folder.schema_file))
    for file, signature in {files.SCHEMA: schema, **folder.signatures()}.items():
        if known.pop(file.name, None) != signature:
            changed[file] = signature
    for name in known:
        changed[files.named(name)] = ""
    return changed


def urgent(folder: Folder, changed: dict[MemoryFile, str]) -> list[MemoryFile]:
    """List the changed files that a hook has time for: the hot ones, and the rest if small."""
    cold = [file for file in changed if file.role in (FileRole.ARCHIVE, FileRole.TOPIC)]
    size = sum(os.path.getsize(folder.location(file)) for file in cold if changed[file])
    return [file for file in changed if size <= _COLD_BYTES_FOR_A_HOOK or file not in cold]


def stored_schema(db: Connection) -> Schema | None:
    found = db.execute("SELECT value FROM meta WHERE key = 'schema'").fetchone()
    return Schema.from_json(found[0]) if found else None
