"""A stand-in index with only what the brief can carry, for while the real one is being built."""

from __future__ import annotations

import re
import sqlite3
from contextlib import suppress

from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.page import ARCHIVE, LOG, Page
from memloop.index import database, loading, update
from memloop.index.copies import Copies

_MOST_ENTRIES = 900  # the shortest entries fill a brief at about half of this


def hot_layer(folder: Folder) -> sqlite3.Connection:
    db = database.in_memory()
    copies = Copies(db, update.update_schema(db, folder, "", None), None)
    for name in (names.PINNED, names.MEMORY, names.CONTEXT, names.CHANGES):
        source, problem = loading.load(folder, name)
        page = Page(name, _before_log(source) if name == names.CONTEXT else source)
        facts = {"problems": [problem]} if problem else loading.facts(page)
        unread = _keep_ends(page)
        update.note_file(db, name, "", "", {**facts, "unread": unread * (name != names.CHANGES)})
        copies.match(page)
    copies.finish()
    # A merge can bring back a line that was retired, and only the archive says so.
    live = db.execute("""SELECT id FROM copies WHERE fields NOT LIKE '%"action":"restored"%'""").fetchall()
    retired = _archived(folder, {id.encode() for (id,) in live})
    db.executemany("UPDATE copies SET state = 'archived' WHERE id = ?", [(id.decode(),) for id in retired])
    return db


def _archived(folder: Folder, ids: set[bytes]) -> set[bytes]:
    """Those of the ids that are in the archive, which is never held in memory whole."""
    found: set[bytes] = set()
    with suppress(OSError, MemloopError), open(folder.path(names.ARCHIVE), "rb") as archive:
        while lines := archive.readlines(2**18):
            found |= ids.intersection(re.findall(rb"<!-- id:(\S+)", b"".join(lines)))
    return found


def _before_log(source: str) -> str:
    """Current State comes first, and is far shorter than this."""
    return source[:300_000].rpartition("\n")[0] if len(source) > 300_000 else source


def _keep_ends(page: Page) -> int:
    """Drop the middle of long sections, as the newest may be at either end; return how many went."""
    parts = [part for part in page.parts if page.name != names.CONTEXT or part.key not in (LOG, ARCHIVE)]
    each = max(_MOST_ENTRIES // (2 * sum(bool(part.slots) for part in parts) or 1), 1)
    before = sum(len(part.slots) for part in parts)
    for part in parts:
        part.slots = part.slots[:each] + part.slots[each:][-each:]
    page.parts = parts[:_MOST_ENTRIES]
    return before - sum(len(part.slots) for part in page.parts)
