"""An index with only what the brief can carry, for while the real one is being built."""

from __future__ import annotations

import re
import sqlite3
from contextlib import suppress

from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format import headings
from memloop.format.page import Page
from memloop.index import database, loading, update
from memloop.index.copies import Copies
from memloop.index.facts import Facts
from memloop.model.files import FileRole, MemoryFile
from memloop.records import replace

_MOST_ENTRIES = 900  # the shortest entries fill a brief at about half of this
_MOST_PERSONAL_CHARS = 300_000  # the state comes first in its file, and is far shorter


def build(folder: Folder) -> sqlite3.Connection:
    db = database.in_memory()
    copies = Copies(db, folder, update.update_schema(db, folder, "", None), None)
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
    update.note_file(
        db, file, facts if file.role is FileRole.CHANGES else replace(facts, unread=unread)
    )
    copies.match(page)


def _keep_ends(page: Page) -> int:
    """Drop the middle of long sections, as the newest may be at either end. Returns how many."""
    parts = page.parts
    if page.file.role is FileRole.CONTEXT:
        parts = [part for part in parts if not headings.is_log(part.heading)]
        parts = [part for part in parts if not headings.is_cold(page.file, part.heading)]
    filled = [part for part in parts if part.slots]
    before = sum(len(part.slots) for part in filled)
    at_each_end = max(_MOST_ENTRIES // (2 * len(filled) or 1), 1)
    page.parts = filled[:_MOST_ENTRIES]
    for part in page.parts:
        part.slots = part.slots[:at_each_end] + part.slots[at_each_end:][-at_each_end:]
    return before - sum(len(part.slots) for part in page.parts)


def _retire_archived(db: sqlite3.Connection, folder: Folder, archive: MemoryFile) -> None:
    """A merge can bring back a line that was retired, and only the archive says so."""
    never_restored = """SELECT id FROM copies WHERE fields NOT LIKE '%"action":"restored"%'"""
    ids = {id.encode() for (id,) in db.execute(never_restored)}
    with suppress(OSError, MemloopError), open(folder.path(archive), "rb") as file:
        while lines := file.readlines(2**18):  # never all of it in memory
            for id in ids.intersection(re.findall(rb"<!-- id:(\S+)", b"".join(lines))):
                db.execute("UPDATE copies SET status = 'archived' WHERE id = ?", (id.decode(),))
