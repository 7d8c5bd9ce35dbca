"""Bring the index up to date with the files that changed."""

from __future__ import annotations

import os
import sqlite3
from hashlib import sha256

from memloop.disk.folder import Folder
from memloop.format.page import read_page
from memloop.index import freshness, loading
from memloop.index.copies import Copies
from memloop.index.facts import Facts
from memloop.model import files
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema
from memloop.model.sections import section_key

# What a hook can get through in well under a second.
_QUICK_BYTES = 1_000_000
_QUICK_ENTRIES = 1000
_CACHE_KB = 64_000  # it is used only as needed, and spares a rebuild most of its writes


def refresh(db: sqlite3.Connection, folder: Folder, *, quickly: bool = False) -> None:
    """With `quickly`, raise `Behind` rather than take long."""
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    with db:
        db.execute("BEGIN IMMEDIATE")
        changed = freshness.changed_files(db, folder)  # another process may have got here first
        schema = freshness.stored_schema(db)
        if schema is None or files.SCHEMA in changed:
            schema = update_schema(db, folder, changed.get(files.SCHEMA, ""), schema)
            changed = freshness.changed_files(db, folder)
        changed.pop(files.SCHEMA, None)
        copies = Copies(db, folder, schema, _QUICK_ENTRIES if quickly else None)
        for file, signature in changed.items():
            _update_page(db, folder, copies, file, signature, quickly)
        copies.finish()


def update_schema(
    db: sqlite3.Connection, folder: Folder, signature: str, old: Schema | None
) -> Schema:
    schema, problem = loading.load_schema(folder)
    if old:
        _forget_sections(db, _sections_that_differ(old, schema))
    db.execute("REPLACE INTO meta VALUES ('schema', ?)", (schema.to_json(),))
    note_file(db, files.SCHEMA, Facts((problem,) if problem else ()), signature)
    return schema


def note_file(
    db: sqlite3.Connection, file: MemoryFile, facts: Facts, signature: str = "", checksum: str = ""
) -> None:
    row = (file.name, signature, checksum, facts.to_json())
    db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", row)


def _sections_that_differ(old: Schema, new: Schema) -> set[str]:
    """An entry takes its section's spelling and role from the schema."""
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
            forget = "UPDATE files SET signature = '?', checksum = '' WHERE name = ?"
            db.execute(forget, (name,))


def _update_page(
    db: sqlite3.Connection,
    folder: Folder,
    copies: Copies,
    file: MemoryFile,
    signature: str,
    quickly: bool,
) -> None:
    if quickly and signature and os.path.getsize(folder.location(file)) > _QUICK_BYTES:
        raise freshness.Behind
    source, problem = loading.load(folder, file)
    checksum = "" if problem or not signature else sha256(source.encode()).hexdigest()
    only_touched = "UPDATE files SET signature = ? WHERE name = ? AND checksum = ?"
    if checksum and db.execute(only_touched, (signature, file.name, checksum)).rowcount:
        return
    page = read_page(file, source)
    copies.match(page)
    if signature or file in folder.pages():
        facts = Facts((problem,)) if problem else loading.facts_of(page)
        note_file(db, file, facts, signature, checksum)
    else:
        db.execute("DELETE FROM files WHERE name = ?", (file.name,))
