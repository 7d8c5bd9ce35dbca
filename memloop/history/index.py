"""The index of a project's history: apart from the entries', and derived from its files."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable

from memloop.base import Progress
from memloop.disk import fs, home
from memloop.index import database
from memloop.model import Passage, PastSession, Said
from memloop.text import plain, sayings, words
from memloop.text.sayings import Saying

Load = Callable[[str], "PastSession | None"]

LAYOUT = 3
PLACES = 2**20  # a passage's row is its session's times this, plus its number in the session
SAYINGS = 32  # a saying's row is its passage's times this, plus its number in the passage
_WORD_TABLES = ("final_words", "session_words", "passage_words", "prompt_words")
_TOKENIZER = "tokenize = \"porter unicode61 remove_diacritics 0 categories 'L* N* M*'\""
_TABLES = [
    """CREATE TABLE sessions (row INTEGER PRIMARY KEY, id TEXT UNIQUE, signature TEXT, host TEXT,
        title TEXT, branch TEXT, ended TEXT, files TEXT, saved TEXT, ending TEXT,
        is_scripted INTEGER)""",
    "CREATE TABLE passages (row INTEGER PRIMARY KEY, kind TEXT, is_final INTEGER, text TEXT)",
    f"CREATE INDEX prompts ON passages (row) WHERE kind = '{Said.PROMPT}'",
    *(f"CREATE VIRTUAL TABLE {name} USING fts5(words, {_TOKENIZER})" for name in _WORD_TABLES),
    "CREATE VIRTUAL TABLE sayings USING fts5(stems, day UNINDEXED, fields UNINDEXED)",
    "CREATE VIRTUAL TABLE session_stems USING fts5vocab(session_words, row)",
    "CREATE VIRTUAL TABLE prompt_stems USING fts5vocab(prompt_words, row)",
    f"PRAGMA user_version = {LAYOUT}",
]
_MONTHS = "january february march april may june july august september october november december"
_SECONDS_TO_WAIT = 60
_MOST_NEAR = 20


def connect(
    path: str, files: dict[str, str], load: Load, progress: Progress | None = None
) -> database.Connection:
    """Open the index, up to date with the sessions' files. If it is read-only, use memory."""
    signatures = {id: fs.signature(file) for id, file in files.items()}
    for _ in range(2):  # the second time, on a new file
        if not files and not os.path.exists(path):
            break
        db = None
        try:
            home.make(os.path.dirname(path))
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
            db = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None)
            _update(db, signatures, load, progress)
            return db
        except OSError:
            break
        except database.Failure as error:
            if db:
                db.close()
            if database.is_passing(error) or not os.access(os.path.dirname(path), os.W_OK):
                break
            database.discard(path)
    db = sqlite3.connect(":memory:", isolation_level=None)
    _update(db, signatures, load, progress)
    return db


def as_it_is(path: str) -> database.Connection | None:
    """Open the index without updating it or waiting for it; None if there is none to be had."""
    if not os.path.exists(path):
        return None
    db = sqlite3.connect(path, timeout=0.05, isolation_level=None)
    try:
        db.execute("BEGIN")  # so that an update cannot begin between two queries
        if _layout(db) == LAYOUT:
            return db
    except database.Failure:
        pass
    db.close()
    return None


def _layout(db: database.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _indexed(db: database.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT id, signature FROM sessions"))


def _update(
    db: database.Connection, signatures: dict[str, str], load: Load, progress: Progress | None
) -> None:
    if _layout(db) == LAYOUT and _indexed(db) == signatures:
        return
    db.execute("PRAGMA secure_delete = ON")
    db.execute("BEGIN IMMEDIATE")
    if _layout(db) != LAYOUT:
        _create_tables(db)
    indexed = _indexed(db)
    for id, signature in indexed.items():
        if signatures.get(id) != signature:
            _remove(db, id)
    due = [id for id, signature in signatures.items() if indexed.get(id) != signature]
    for done, id in enumerate(due, 1):
        if session := load(id):
            _add(db, session, signatures[id])
        if progress:
            progress("Indexing sessions", done, len(due))
    if indexed.keys() - signatures.keys():
        _erase_deleted_words(db)
    db.execute("COMMIT")


def _erase_deleted_words(db: database.Connection) -> None:
    """Erase the words of deleted rows, which until then are only marked as deleted."""
    for table in (*_WORD_TABLES, "sayings"):
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


def _create_tables(db: database.Connection) -> None:
    """Create the tables. Over another version's this fails, and the file is then replaced."""
    for statement in _TABLES:
        db.execute(statement)


def _remove(db: database.Connection, id: str) -> None:
    (row,) = db.execute("SELECT row FROM sessions WHERE id = ?", (id,)).fetchone()
    for table in ("sessions", "final_words", "session_words"):
        db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
    for table in ("passages", "passage_words", "prompt_words", "sayings"):
        places = PLACES * SAYINGS if table == "sayings" else PLACES
        span = (row * places, (row + 1) * places)
        db.execute(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", span)


def _add(db: database.Connection, session: PastSession, signature: str) -> None:
    finals = session.final_replies()
    title = plain.inline((session.title or session.subject)[:1000], 100)
    ending = finals[-1].text[:1000] if finals else ""
    fields = (session.id, signature, session.host, title, session.branch, session.ended)
    lists = (json.dumps(dict(session.files)), " ".join(session.saved))
    insert = "INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    row = db.execute(insert, (*fields, *lists, ending, session.is_scripted)).lastrowid or 0

    is_final = set(map(id, finals))
    passages = dict(enumerate(session.passages[: PLACES - 1], row * PLACES + 1))
    prepared = {at: _prepared(passage.text) for at, passage in passages.items()}
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?)",
        [(at, str(p.kind), id(p) in is_final, p.text) for at, p in passages.items()],
    )
    db.executemany("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", prepared.items())

    asked = [(at, prepared[at]) for at, p in passages.items() if p.kind is Said.PROMPT]
    db.executemany("INSERT INTO prompt_words (rowid, words) VALUES (?, ?)", asked)
    for at, _ in [] if session.is_scripted else asked:
        _add_sayings(db, at, passages[at])

    labels = _prepared(" ".join([session.title, session.branch, *session.paths]))
    final_words = [labels, *(prepared[at] for at, p in passages.items() if id(p) in is_final)]
    all_words = [labels, _date_in_words(session.ended), *prepared.values()]
    for table, texts in [("final_words", final_words), ("session_words", all_words)]:
        db.execute(f"INSERT INTO {table} (rowid, words) VALUES (?, ?)", (row, "\n".join(texts)))


def _add_sayings(db: database.Connection, row: int, prompt: Passage) -> None:
    insert = "INSERT INTO sayings (rowid, stems, day, fields) VALUES (?, ?, ?, ?)"
    for at, each in enumerate(sayings.in_prompt(prompt.text), row * SAYINGS):
        fields = json.dumps([each.text, each.is_whole, each.is_in_long])
        db.execute(insert, (at, " ".join(each.stems), prompt.time[:10], fields))


def sayings_near(db: database.Connection, ours: Saying, but: str) -> list[tuple[str, str, Saying]]:
    """List the sayings that have most of this one's stems, each after its session and its day."""
    select = f"""SELECT id, day, stems, fields FROM sayings
        JOIN sessions ON row = sayings.rowid / {PLACES * SAYINGS}
        WHERE sayings MATCH ? AND id <> ? ORDER BY rank LIMIT {_MOST_NEAR}"""
    rows = db.execute(select, (" OR ".join(f'"{stem}"' for stem in ours.stems), but))
    found = []
    for id, day, stems, fields in rows:
        text, *place = json.loads(fields)
        found.append((id, day, Saying(text, frozenset(stems.split()), *place)))
    return found


def _prepared(text: str) -> str:
    return " ".join([words.searchable(text), *words.identifier_parts(text)])


def _date_in_words(time: str) -> str:
    """Spell out a date, so that "what did we do on 8 May" finds the day."""
    year, month, day = time[:4], time[5:7], time[8:10]
    if not month.isdecimal() or not 1 <= int(month) <= 12:
        return ""
    return f"{day.lstrip('0')} {_MONTHS.split()[int(month) - 1]} {year}"
