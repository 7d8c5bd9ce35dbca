"""Bring the index up to date with the files that changed."""

from __future__ import annotations

import os
import sqlite3
from hashlib import sha256

from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format.abridging import Abridged, TooMuch
from memloop.format.page import read_page
from memloop.index import chunks, freshness, loading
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
    db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, NULL)", row)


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
            db.execute("UPDATE copies SET chunk = '' WHERE file = ? AND chunk <> ''", (name,))
            forget = "UPDATE files SET signature = '?', checksum = '', chunks = NULL WHERE name = ?"
            db.execute(forget, (name,))


def _update_page(
    db: sqlite3.Connection,
    folder: Folder,
    copies: Copies,
    file: MemoryFile,
    signature: str,
    quickly: bool,
) -> None:
    known = chunks.of(db, file)
    if quickly and signature:
        most = _QUICK_BYTES + sum(chunk.size for chunk in known)
        if os.path.getsize(folder.location(file)) > most:
            raise freshness.Behind
    data, problem = loading.load_bytes(folder, file)
    checksum = "" if known or problem else sha256(data).hexdigest()
    only_touched = "UPDATE files SET signature = ? WHERE name = ? AND checksum = ?"
    if (
        signature
        and checksum
        and db.execute(only_touched, (signature, file.name, checksum)).rowcount
    ):
        return
    abridged = Abridged(file, data, known)
    try:
        page = abridged.parse(most_bytes=_QUICK_BYTES if quickly else None)
    except TooMuch:
        raise freshness.Behind from None
    except MemloopError:  # it is not text
        page, problem = read_page(file, ""), loading.load(folder, file)[1]
    kept = abridged.chunks
    opened = [chunk.name for chunk in set(known).difference(kept.values())]
    found = copies.match(page, kept, opened)
    if signature or file in folder.pages():
        facts = loading.with_chunks(loading.facts_of(page), kept.values())
        note_file(db, file, Facts((problem,)) if problem else facts, signature, checksum)
        chunks.remember(db, file, found)
    else:
        db.execute("DELETE FROM files WHERE name = ?", (file.name,))
