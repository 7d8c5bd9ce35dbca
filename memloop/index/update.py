"""Bring the index up to date with the files."""

from __future__ import annotations

import sqlite3
from hashlib import sha256

from memloop.format.page import read_page
from memloop.index import database, loading
from memloop.index.copies import Copies
from memloop.index.facts import Facts
from memloop.model import files
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema
from memloop.model.sections import section_key
from memloop.places.folder import Folder

_CACHE_KB = 64_000  # it is used only as needed, and spares a rebuild most of its writes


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
    schema, problem = loading.load_schema(folder)
    if old:
        _forget_sections(db, _sections_that_differ(old, schema))
    db.execute("REPLACE INTO meta VALUES ('schema', ?)", (schema.to_json(),))
    _note_file(db, files.SCHEMA, Facts((problem,) if problem else ()), signature)
    return schema


def _note_file(
    db: sqlite3.Connection, file: MemoryFile, facts: Facts, signature: str, checksum: str = ""
) -> None:
    row = file.name, signature, checksum, facts.to_json()
    db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", row)


def _sections_that_differ(old: Schema, new: Schema) -> set[str]:
    """Return the keys of the sections whose entries a change of schema bears on."""
    before = {(section.name, section.role) for section in old.sections}
    after = {(section.name, section.role) for section in new.sections}
    return {section_key(name) for name, _ in before ^ after}


def _forget_sections(db: sqlite3.Connection, keys: set[str]) -> None:
    """Have the entries of these sections read again."""
    if not keys:
        return
    for section, name in db.execute("SELECT DISTINCT section, file FROM copies").fetchall():
        if section_key(section) in keys:
            db.execute(
                "UPDATE copies SET digest = row WHERE section = ? AND file = ?", (section, name)
            )
            db.execute("UPDATE files SET signature = '?', checksum = '' WHERE name = ?", (name,))


def _update_page(
    db: sqlite3.Connection, folder: Folder, copies: Copies, file: MemoryFile, signature: str
) -> None:
    is_there = bool(signature) or file in folder.pages()
    source, problem = loading.load(folder, file) if is_there else ("", None)
    checksum = "" if problem or not signature else sha256(source.encode()).hexdigest()
    only_touched = "UPDATE files SET signature = ? WHERE name = ? AND checksum = ?"
    if checksum and db.execute(only_touched, (signature, file.name, checksum)).rowcount:
        return
    page = read_page(file, source)
    copies.match(page)
    if is_there:
        facts = Facts((problem,)) if problem else loading.facts_of(page)
        _note_file(db, file, facts, signature, checksum)
    else:
        db.execute("DELETE FROM files WHERE name = ?", (file.name,))
