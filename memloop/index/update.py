"""Bring the index up to date with the files that changed."""

from __future__ import annotations

import json
import sqlite3
from hashlib import sha256
from typing import Any

from memloop.disk.folder import Folder
from memloop.format import names
from memloop.format.page import read_page
from memloop.format.schema import Schema, section_key
from memloop.index import freshness, loading
from memloop.index.copies import Copies

# What a hook can get through in well under a second.
_QUICK_CHARS = 1_000_000
_QUICK_ENTRIES = 1000


def refresh(db: sqlite3.Connection, folder: Folder, *, quickly: bool = False) -> None:
    """With `quickly`, raise `Behind` rather than take long."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        changed = freshness.changed_files(db, folder)  # another process may have got here first
        schema = freshness.stored_schema(db)
        if schema is None or names.SCHEMA in changed:
            schema = update_schema(db, folder, changed.get(names.SCHEMA, ""), schema)
            changed = freshness.changed_files(db, folder)
        copies = Copies(db, schema, _QUICK_ENTRIES if quickly else None)
        for name, signature in changed.items():
            if name != names.SCHEMA:
                _load_page(db, folder, copies, name, signature)
        copies.finish()


def update_schema(db: sqlite3.Connection, folder: Folder, signature: str, old: Schema | None) -> Schema:
    schema, problem = loading.load_schema(folder)
    # An entry's section takes the schema's spelling, so entries under a name that came or went are redone.
    renamed = {s.name for s in old.sections} ^ {s.name for s in schema.sections} if old else set()
    for section, file in db.execute("SELECT DISTINCT section, file FROM copies").fetchall() if renamed else []:
        if section_key(section) in map(section_key, renamed):
            db.execute("UPDATE copies SET digest = n WHERE section = ? AND file = ?", (section, file))
            db.execute("UPDATE files SET signature = 'changed', checksum = '' WHERE name = ?", (file,))
    db.execute("REPLACE INTO meta VALUES ('schema', ?)", (json.dumps(schema.data),))
    note_file(db, names.SCHEMA, signature, "", {"problems": [problem] if problem else []})
    return schema


def _load_page(db: sqlite3.Connection, folder: Folder, copies: Copies, name: str, signature: str) -> None:
    if copies.allowance is not None and int(signature.partition(" ")[0] or 0) > _QUICK_CHARS:
        raise freshness.Behind
    source, problem = loading.load(folder, name)
    checksum = sha256((problem or source).encode("utf-8", "replace")).hexdigest()
    same = "UPDATE files SET signature = ? WHERE name = ? AND checksum = ?"
    if signature and db.execute(same, (signature, name, checksum)).rowcount:
        return
    page = read_page(name, source)
    copies.match(page)
    note_file(db, name, signature, checksum, {"problems": [problem]} if problem else loading.facts(page))
    if not signature and name not in folder.pages():
        db.execute("DELETE FROM files WHERE name = ?", (name,))


def note_file(db: sqlite3.Connection, name: str, signature: str, checksum: str, facts: dict[str, Any]) -> None:
    db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", (name, signature, checksum, json.dumps(facts)))
