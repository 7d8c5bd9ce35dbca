"""Open the index's file, and tell when it is damaged or behind the memory's files."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import closing, suppress

from memloop import __version__
from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.index import tables
from memloop.model import files
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema

Connection = sqlite3.Connection
Failure = sqlite3.DatabaseError
ENGINE = f"SQLite {sqlite3.sqlite_version}"
# Each version has its own, or two that share a project would rebuild one in turn.
FILE_NAME = f"index-{__version__}-{tables.LAYOUT}.sqlite"
_DAYS_UNUSED = 30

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
_WITHOUT_SHARED_MEMORY = ("unable to open", "disk i/o", "locking protocol", "readonly")


def connect(path: str, wait: float) -> Connection:
    """Open the index. One that another version or machine made counts as damaged."""
    try:
        return _connect(path, wait)
    except sqlite3.OperationalError as error:
        if not any(words in str(error).lower() for words in _WITHOUT_SHARED_MEMORY):
            raise
    # WAL needs memory that processes share, which a network or virtual disk may not have.
    with closing(_open(path, wait)) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("PRAGMA journal_mode = DELETE")
        if _is_empty(db):
            _fill(db, path)
    return _connect(path, wait)


def copy_in_memory(path: str) -> Connection:
    """Copy the index to memory, for where nothing can be written. It may be behind the files."""
    from urllib.parse import quote

    if os.path.islink(path) or not os.path.isfile(path):
        return in_memory()
    # Without its log, a file in WAL mode opens read-only just if it is said not to change.
    how = "mode=ro" if os.path.exists(path + "-wal") else "immutable=1"
    with closing(sqlite3.connect(f"file:{quote(path)}?{how}", uri=True, timeout=1)) as original:
        if _maker(original) != _this_maker(path):
            return in_memory()
        copy = _open(":memory:", 0)
        original.backup(copy)
    return copy


def every_version(folder: str) -> list[str]:
    names = [name for name in fs.listing(folder) if name.startswith("index")]
    return [os.path.join(folder, name) for name in names if name.endswith(".sqlite")]


def _discard_abandoned(folder: str) -> None:
    for path in every_version(folder):
        with suppress(OSError):
            if os.path.getmtime(path) < time.time() - _DAYS_UNUSED * 86400:
                discard(path)


def _connect(path: str, wait: float) -> Connection:
    db = _open(path, wait)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        if _is_empty(db):
            _discard_abandoned(os.path.dirname(path))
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
    """Delete the index if it is damaged. A query can fail on a healthy one, so it is checked."""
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
    _fill(db, path)


def _fill(db: Connection, path: str) -> None:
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


class Behind(Exception):
    """Catching up would take longer than a hook may."""


def changed_files(db: sqlite3.Connection, folder: Folder) -> dict[MemoryFile, str]:
    """Return each file that was added, changed or removed, with its present signature."""
    known = dict(db.execute("SELECT name, signature FROM files"))
    changed = {}
    for file in [files.SCHEMA, *folder.pages()]:
        applying = folder.schema_file if file is files.SCHEMA else file
        signature = fs.signature(folder.location(applying))
        if known.pop(file.name, None) != signature:
            changed[file] = signature
    for name in known:
        changed[files.named(name)] = ""
    return changed


def unsure_entries(db: sqlite3.Connection) -> dict[str, str]:
    """Return the kin keys that were settled by more than their own copies.

    Each has the state that git was in. One that has none depends on the rest of the files.
    """
    found = db.execute("SELECT value FROM meta WHERE key = 'asked git'").fetchone()
    return dict(json.loads(found[0])) if found else {}


def note_unsure_entries(db: sqlite3.Connection, unsure: dict[str, str]) -> None:
    db.execute("REPLACE INTO meta VALUES ('asked git', ?)", (json.dumps(unsure),))


def overtaken_by_git(db: sqlite3.Connection, folder: Folder) -> list[str]:
    """List the ids that a commit or a fetch may have settled otherwise since they last were."""
    unsure = unsure_entries(db).items()
    return [id for id, state in unsure if state and state != git_state(folder)]


def git_state(folder: Folder) -> str:
    return folder.checkout.state if folder.checkout else ""


def stored_schema(db: sqlite3.Connection) -> Schema | None:
    found = db.execute("SELECT value FROM meta WHERE key = 'schema'").fetchone()
    return Schema.from_json(found[0]) if found else None
