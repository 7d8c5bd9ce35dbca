"""Tell, from stat alone, which files the index is behind on."""

from __future__ import annotations

import sqlite3

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.model import files
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema


class Behind(Exception):
    """Catching up would take longer than a hook may."""


def changed_files(db: sqlite3.Connection, folder: Folder) -> dict[MemoryFile, str]:
    """Each file that was added, changed or removed, with its present signature."""
    known = dict(db.execute("SELECT name, signature FROM files"))
    changed = {}
    for file in [files.SCHEMA, *folder.pages()]:
        signature = fs.signature(folder.location(file))
        if known.pop(file.name, None) != signature:
            changed[file] = signature
    for name in known:
        changed[files.named(name)] = ""
    return changed


def stored_schema(db: sqlite3.Connection) -> Schema | None:
    found = db.execute("SELECT value FROM meta WHERE key = 'schema'").fetchone()
    return Schema.from_json(found[0]) if found else None
