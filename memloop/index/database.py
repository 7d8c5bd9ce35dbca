"""The index: its file, its tables and views, and which files it is behind."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing

from memloop import __version__
from memloop.base import Record, Word
from memloop.disk import fs
from memloop.model import FileRole, MemoryFile, Schema, files
from memloop.model.schema import Grant
from memloop.places import Folder
from memloop.text import dates

LAYOUT = 12  # raise this when a change alters what the index holds
Connection = sqlite3.Connection
Failure = sqlite3.DatabaseError
ENGINE = f"SQLite {sqlite3.sqlite_version}"
FILE_NAME = "index-entries.sqlite"

# A file that is busy, read-only or out of space would be no better for being rebuilt.
_PASSING = ("lock", "busy", "readonly", "unable to open", "disk is full", "disk i/o")
_COLD_BYTES_FOR_A_HOOK = 200_000


class Term(Word):
    """What an entry can be looked up by, beside its words."""

    KIN = "kin"  # a key shared by all the copies that are settled together
    TAG = "tag"
    ANCHOR = "anchor"  # the path of a file that it is anchored to
    DEPENDS = "depends"  # for a live entry, a fingerprint and a target
    STANDING = "standing"  # it is pinned, or a convention
    CONTEXT = "context"  # the key of each place that it is under
    LEADS = "leads"  # the key of the place that it opens
    LINK = "link"  # the id of an entry that it supersedes or derives from
    CLAIM = "claim"  # a key that entries which could contradict it share
    GIST = "gist"  # the same for its exact repeats
    SAYING = "saying"  # of a source, and of each of its sentences
    PATCH = "patch"
    WORD = "word"  # a stem, for finding similar notes
    RULE_WORD = "rule word"  # the same, of what may be a rule
    CHANGED = "changed"  # a path in a change record
    CITES = "cites"  # a path, identifier or error code anywhere in it
    ABOUT = "about"  # one of those that it is about
    PATH = "path"  # a path in its text that it is about
    TRIGGERS = "triggers"  # the label of each of its triggers
    ERROR = "error"  # the text of an `on error:` line, in lower case
    COMMAND = "command"  # the key of each command that its triggers bear on


_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE files (name TEXT PRIMARY KEY, signature TEXT, checksum TEXT, facts TEXT);

-- One row for each place that an entry is written. `id`, `shown` and `status` are as settled
-- between the copies that have one `written_id`. Where settling gave the copy another `written_id`
-- or `text` than its file has, `original` holds those two.
CREATE TABLE copies (
    row INTEGER PRIMARY KEY, file TEXT, digest TEXT, written_id TEXT,
    id TEXT, shown INTEGER, status TEXT,
    kind TEXT, section TEXT, role TEXT, scope TEXT, expires TEXT, branch TEXT, only_on TEXT,
    doubtful INTEGER, strayed INTEGER, author TEXT, moment TEXT, typed INTEGER, rank TEXT,
    lead INTEGER,
    text TEXT, fields TEXT, original TEXT
);
CREATE INDEX copies_in_file ON copies (file);
CREATE INDEX copies_by_written_id ON copies (written_id);
CREATE INDEX copies_by_id ON copies (id);
CREATE INDEX copies_in_section ON copies (
    status, kind, section, doubtful, rank, shown, expires, only_on, scope, role, lead, typed, moment
);
CREATE INDEX copies_not_shown ON copies (shown) WHERE NOT shown;

CREATE TABLE folded (row INTEGER PRIMARY KEY, folded TEXT);
CREATE TABLE terms (type TEXT, term TEXT, row INTEGER, PRIMARY KEY (type, term, row)) WITHOUT ROWID;
CREATE INDEX terms_of_copy ON terms (row);

-- Two rows, one each way, for two entries that are at odds.
CREATE TABLE disputes (
    one INTEGER, other INTEGER, key TEXT, why TEXT, PRIMARY KEY (one, other, key)
) WITHOUT ROWID;
CREATE INDEX disputes_by_key ON disputes (key);

CREATE TABLE verdicts (
    target TEXT, fingerprint TEXT, signature TEXT, path TEXT, freshness TEXT,
    PRIMARY KEY (target, fingerprint)
);
CREATE INDEX verdicts_by_path ON verdicts (path);

CREATE VIRTUAL TABLE search USING fts5 (
    head, body, parts, labels, applies, content = '',
    tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
)
"""

_VIEWS = """
CREATE TEMP VIEW readable AS SELECT *,
    (expires <> '' AND expires < substr('{now}', 1, length(expires))
        AND status IN ('live', 'archived')) AS expired
    FROM copies WHERE shown AND {is_granted};
CREATE TEMP VIEW unreadable AS SELECT row FROM copies WHERE NOT shown {or_not_granted};
CREATE TEMP VIEW entries_anywhere AS SELECT *,
    (status = 'live' AND NOT expired AND EXISTS (
        SELECT 1 FROM disputes JOIN readable opponent ON opponent.row = other
        WHERE one = this.row AND opponent.status = 'live' AND NOT opponent.expired
    )) AS contested
    FROM readable this;
CREATE TEMP VIEW entries AS SELECT * FROM entries_anywhere
    WHERE only_on = '' OR only_on = line_of_work()
"""


def create_tables(db: sqlite3.Connection) -> None:
    _run(db, _TABLES)


def create_views(
    db: sqlite3.Connection, grant: Grant | None, line_of_work: Callable[[], str]
) -> None:
    """Create the views that every query selects from. They alone decide who sees what.

    `entries` leaves out what the principal may not read, and the state of other branches.
    """
    db.create_function("fold", 1, _fold, deterministic=True)
    db.create_function("line_of_work", 0, line_of_work)  # called only if needed: it may start git
    is_granted, or_not_granted = "1", ""
    if grant:
        db.create_function("may_read", 1, grant.may_read, deterministic=True)
        is_granted, or_not_granted = "may_read(scope)", "OR NOT may_read(scope)"
    _run(db, _VIEWS.format(now=dates.now(), is_granted=is_granted, or_not_granted=or_not_granted))


def _fold(text: str) -> str:
    from memloop.text import words  # only a search by author needs this

    return words.fold(text)


def _run(db: sqlite3.Connection, script: str) -> None:
    for statement in script.split(";"):  # `executescript` would commit the open transaction
        db.execute(statement)


class Problem(Record):
    """Something wrong with a file. Reading goes on regardless, and reports it."""

    message: str
    is_unread: bool = False  # the file's content is missing from every result


class Facts(Record):
    problems: tuple[Problem, ...] = ()
    chars: int = 0  # of a file of notes, without its comments
    headings: tuple[str, ...] = ()  # of a file of notes, in order
    text: str = ""  # of the pinned file; what a topic file is about; or a source's globs
    checkpoints: int = 0  # in the personal log
    log_lines: int = 0

    def to_json(self) -> str:
        return json.dumps(vars(self), default=vars)

    @classmethod
    def from_json(cls, text: str) -> Facts:
        data = json.loads(text)
        data["headings"] = tuple(data.get("headings", ()))
        data["problems"] = tuple(Problem(**problem) for problem in data.get("problems", ()))
        return cls(**data)


def joined(several: Iterable[Facts]) -> Facts:
    found = list(several)
    if len(found) == 1:
        return found[0]
    return Facts(
        problems=tuple(problem for facts in found for problem in facts.problems),
        chars=sum(facts.chars for facts in found),
        headings=tuple(heading for facts in found for heading in facts.headings),
        checkpoints=sum(facts.checkpoints for facts in found),
        log_lines=sum(facts.log_lines for facts in found),
        text="\n\n".join(facts.text for facts in found),
    )


def lines_in_log(checkpoint: str) -> int:
    """Count a checkpoint's lines against the log's limit: its text, and a blank line."""
    return checkpoint.count("\n") + 2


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
    create_tables(db)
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
            create_tables(db)
            db.execute("INSERT INTO meta VALUES ('maker', ?)", (_maker(path),))


def _has_tables(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is not None


def _maker(path: str) -> str:
    origin = fs.proof_of_origin(path) if os.path.exists(path) else ""
    return f"{__version__} {LAYOUT} {origin}"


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
