"""The index's tables, and the views through which entries are read."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from memloop.model.schema import Grant
from memloop.records import Word
from memloop.text import dates

LAYOUT = 12  # raise this when a change alters what the index holds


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
