"""Bring the index up to date with the files, or make a partial one for a hook that cannot wait."""

from __future__ import annotations

import os
import re
import sqlite3
from contextlib import suppress
from hashlib import sha256

from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format import headings
from memloop.format.page import Page, read_page
from memloop.index import database, loading
from memloop.index.copies import Copies
from memloop.index.facts import Facts
from memloop.model import files
from memloop.model.files import FileRole, MemoryFile
from memloop.model.schema import Schema
from memloop.model.sections import section_key
from memloop.records import replace

# What a hook can get through in well under a second.
_QUICK_BYTES = 1_000_000
_QUICK_ENTRIES = 1000
_CACHE_KB = 64_000  # it is used only as needed, and spares a rebuild most of its writes


_MOST_ENTRIES = 900  # the shortest entries fill a brief at about half of this
_MOST_PERSONAL_CHARS = 300_000  # the state comes first in its file, and is far shorter


def refresh(db: sqlite3.Connection, folder: Folder, *, quickly: bool = False) -> None:
    """Update the index. With `quickly`, raise `Behind` rather than take long."""
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    with db:
        db.execute("BEGIN IMMEDIATE")
        changed = database.changed_files(db, folder)  # another process may have got here first
        schema = database.stored_schema(db)
        if schema is None or files.SCHEMA in changed:
            schema = update_schema(db, folder, changed.get(files.SCHEMA, ""), schema)
            changed = database.changed_files(db, folder)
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
    """Find the sections whose spelling or role the schema has changed."""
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
        raise database.Behind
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
        note_file(db, file, facts, signature, checksum)
    else:
        db.execute("DELETE FROM files WHERE name = ?", (file.name,))


def build_partial(folder: Folder) -> sqlite3.Connection:
    db = database.in_memory()
    copies = Copies(db, folder, update_schema(db, folder, "", None), None)
    pages = folder.pages()
    for file in pages:
        if file.role not in (FileRole.ARCHIVE, FileRole.TOPIC) and not file.is_automatic:
            _add_page(db, folder, copies, file)
    copies.finish()
    for file in pages:
        if file.role is FileRole.ARCHIVE:
            _retire_archived(db, folder, file)
    return db


def _add_page(db: sqlite3.Connection, folder: Folder, copies: Copies, file: MemoryFile) -> None:
    source, problem = loading.load(folder, file)
    if file.role is FileRole.CONTEXT and len(source) > _MOST_PERSONAL_CHARS:
        source = source[:_MOST_PERSONAL_CHARS].rpartition("\n")[0]
    page = Page(file, source)
    facts = Facts((problem,)) if problem else loading.facts_of(page)
    unread = _keep_ends(page)
    note_file(db, file, facts if file.role is FileRole.CHANGES else replace(facts, unread=unread))
    copies.match(page)


def _is_current_state(page: Page, heading: str) -> bool:
    return not headings.is_log(heading) and not headings.is_cold(page.file, heading)


def _keep_ends(page: Page) -> int:
    """Drop the middle of long sections, as the newest may be at either end. Returns how many."""
    parts = page.parts
    if page.file.role is FileRole.CONTEXT:
        parts = [part for part in parts if _is_current_state(page, part.heading)]
    filled = [part for part in parts if part.slots]
    before = sum(len(part.slots) for part in filled)
    at_each_end = max(_MOST_ENTRIES // (2 * len(filled) or 1), 1)
    page.parts = filled[:_MOST_ENTRIES]
    for part in page.parts:
        part.slots = part.slots[:at_each_end] + part.slots[at_each_end:][-at_each_end:]
    return before - sum(len(part.slots) for part in page.parts)


def _retire_archived(db: sqlite3.Connection, folder: Folder, archive: MemoryFile) -> None:
    """Mark as archived the lines that a merge brought back, which only the archive can tell."""
    never_restored = """SELECT id FROM copies WHERE fields NOT LIKE '%"action":"restored"%'"""
    ids = {id.encode() for (id,) in db.execute(never_restored)}
    with suppress(OSError, MemloopError), open(folder.path(archive), "rb") as file:
        while lines := file.readlines(2**18):  # never all of it in memory
            for id in ids.intersection(re.findall(rb"<!-- id:(\S+)", b"".join(lines))):
                db.execute("UPDATE copies SET status = 'archived' WHERE id = ?", (id.decode(),))
