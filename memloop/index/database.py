"""Open the index's file, and tell when it is damaged."""

from __future__ import annotations

import os
import sqlite3

from memloop import __version__
from memloop.disk import fs
from memloop.index import tables

Connection = sqlite3.Connection
Failure = sqlite3.DatabaseError
ENGINE = f"SQLite {sqlite3.sqlite_version}"

# A file that is busy, read-only or out of space would be no better for being rebuilt.
_PASSING = (
    "locked",
    "busy",
    "readonly",
    "unable to open",
    "disk is full",
    "disk i/o",
    "locking protocol",
)


def connect(path: str, wait: float) -> Connection:
    """An index that another version made, or that came from anywhere else, counts as damaged."""
    db = _open(path, wait)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        if _is_empty(db):
            _create(db, path)
        elif _maker(db) != _this_maker(path):
            raise Failure("made elsewhere")
    except sqlite3.Error:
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


def discard_if_damaged(path: str, error: Failure) -> bool:
    """A query can fail on a healthy index, so unless SQLite blames the file, the file is asked."""
    if is_passing(error):
        return False
    blames_the_file = type(error) in (sqlite3.DatabaseError, sqlite3.IntegrityError)
    if not blames_the_file and is_healthy(path):
        return False
    discard(path)
    return True


def is_healthy(path: str) -> bool:
    if not os.path.exists(path):
        return True
    db = _open(path, 1)
    try:
        present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        db.execute("SELECT 1 FROM search WHERE search MATCH 'probe'").fetchone()
        is_whole = db.execute("PRAGMA quick_check").fetchone() == ("ok",)
        return is_whole and tables.table_names() <= present
    except Failure as error:
        return is_passing(error)
    finally:
        db.close()


def is_passing(error: Failure) -> bool:
    return any(words in str(error).lower() for words in _PASSING)


def _open(path: str, wait: float) -> Connection:
    if os.path.islink(path):
        os.unlink(path)
    db = sqlite3.connect(path, timeout=wait, isolation_level=None)
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def _create(db: Connection, path: str) -> None:
    db.execute("PRAGMA journal_mode = WAL")  # so that readers never wait for a rebuild
    db.execute("BEGIN IMMEDIATE")
    if _is_empty(db):  # another process may have got here first
        tables.create_tables(db)
        db.execute("INSERT INTO meta VALUES ('maker', ?)", (_this_maker(path),))
        db.execute(f"PRAGMA user_version = {tables.LAYOUT}")
    db.execute("COMMIT")


def _is_empty(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _maker(db: Connection) -> str:
    if db.execute("PRAGMA user_version").fetchone() != (tables.LAYOUT,):
        return ""
    found = db.execute("SELECT value FROM meta WHERE key = 'maker'").fetchone()
    return str(found[0]) if found else ""


def _this_maker(path: str) -> str:
    origin = fs.proof_of_origin(path) if os.path.exists(path) else ""
    return f"{__version__} {origin}"
