"""Open the index, and define its tables and the views through which entries are read."""

from __future__ import annotations

import os
import sqlite3

from memloop import __version__
from memloop.disk import files, local
from memloop.text import dates

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memloop.format.schema import Grant

_LAYOUT = 1
_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE files (name TEXT PRIMARY KEY, signature TEXT, checksum TEXT, facts TEXT) WITHOUT ROWID;
-- One row for each place that an entry is written. Of the copies of one entry, one is `shown`.
CREATE TABLE copies (
    n INTEGER PRIMARY KEY, file TEXT, digest TEXT, stated_id TEXT, id TEXT, shown INTEGER, state TEXT,
    kind TEXT, section TEXT, scope TEXT, expires TEXT, branch TEXT, doubtful INTEGER, author TEXT,
    stamp TEXT, typed INTEGER, rank TEXT, text TEXT, fields TEXT
);
CREATE INDEX copies_in_file ON copies (file, digest, stamp, typed, rank);
CREATE INDEX copies_by_stated_id ON copies (stated_id);
CREATE INDEX copies_by_id ON copies (id);
CREATE INDEX copies_in_section ON copies (state, kind, section, doubtful, rank, shown, expires, branch, scope);
CREATE INDEX copies_not_shown ON copies (shown) WHERE NOT shown;
CREATE TABLE folded (n INTEGER PRIMARY KEY, folded TEXT);
CREATE TABLE terms (kind TEXT, term TEXT, n INTEGER, PRIMARY KEY (kind, term, n)) WITHOUT ROWID;
CREATE INDEX terms_of_copy ON terms (n);
CREATE TABLE pairs (a INTEGER, b INTEGER, key TEXT, why TEXT, PRIMARY KEY (a, b, key)) WITHOUT ROWID;
CREATE INDEX pairs_by_key ON pairs (key);
CREATE TABLE prints (anchor TEXT, saved TEXT, signature TEXT, path TEXT, verdict TEXT, PRIMARY KEY (anchor, saved));
CREATE INDEX prints_by_path ON prints (path);
CREATE VIRTUAL TABLE search USING fts5 (
    head, body, parts, labels, content = '',
    tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
)
"""
_VIEWS = """
CREATE TEMP VIEW readable AS SELECT *,
    CASE WHEN expires <> '' AND expires < substr('{now}', 1, length(expires)) AND state IN ('live', 'archived')
    THEN 'expired' ELSE state END AS standing
    FROM copies WHERE shown AND {granted};
CREATE TEMP VIEW unreadable AS SELECT n FROM copies WHERE NOT shown {or_not_granted};
CREATE TEMP VIEW entries AS SELECT *,
    CASE WHEN standing = 'live' AND EXISTS (
        SELECT 1 FROM pairs JOIN readable other ON other.n = b WHERE a = this.n AND other.standing = 'live'
    ) THEN 'contested' ELSE standing END AS status
    FROM readable this
"""


def connect(path: str, wait: float) -> sqlite3.Connection:
    """An index that another version made, or that came from anywhere else, counts as damaged."""
    db = _open(path, wait)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        if _maker(db) not in ("", _this_maker(path)):
            raise sqlite3.DatabaseError("made elsewhere")
        if not _maker(db):
            _create(db, path)
    except sqlite3.Error:
        db.close()
        raise
    return db


def in_memory() -> sqlite3.Connection:
    db = _open(":memory:", 0)
    _run(db, _TABLES)
    return db


def define_views(db: sqlite3.Connection, grant: Grant | None) -> None:
    """Read grants are applied here and nowhere else: every query selects from these views."""
    if grant:
        db.create_function("may_read", 1, grant.may_read, deterministic=True)
    granted, or_not_granted = ("may_read(scope)", "OR NOT may_read(scope)") if grant else ("1", "")
    _run(db, _VIEWS.format(now=dates.now(), granted=granted, or_not_granted=or_not_granted))


def discard(path: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        files.remove(path + suffix)


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a file that is busy, read-only or out of space, which rebuilding would not help."""
    passing = ("locked", "busy", "readonly", "unable to open", "disk is full", "disk i/o", "locking protocol")
    return not any(words in str(error).lower() for words in passing)


def _open(path: str, wait: float) -> sqlite3.Connection:
    if os.path.islink(path):
        os.unlink(path)
    db = sqlite3.connect(path, timeout=wait, isolation_level=None)
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def _create(db: sqlite3.Connection, path: str) -> None:
    db.execute("PRAGMA journal_mode = WAL")  # so that readers never wait for a rebuild
    db.execute("BEGIN IMMEDIATE")
    if not _maker(db):
        _run(db, _TABLES)
        db.execute("INSERT INTO meta VALUES ('maker', ?)", (_this_maker(path),))
        db.execute(f"PRAGMA user_version = {_LAYOUT}")
    db.execute("COMMIT")


def _maker(db: sqlite3.Connection) -> str:
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return ""
    row = db.execute("SELECT value FROM meta WHERE key = 'maker'").fetchone()
    layout = db.execute("PRAGMA user_version").fetchone()[0]
    return row[0] if row and layout == _LAYOUT else "unknown"


def _this_maker(path: str) -> str:
    return f"{__version__} {local.birthmark(path) if os.path.exists(path) else ''}"


def _run(db: sqlite3.Connection, script: str) -> None:
    for statement in script.split(";"):  # `executescript` would commit the open transaction
        db.execute(statement)
