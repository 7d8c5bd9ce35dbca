"""Tell, from stat alone, which files the index is behind on."""

from __future__ import annotations

import json
import sqlite3

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.format import names
from memloop.format.schema import Schema


class Behind(Exception):
    """Catching up would take longer than a hook may."""


def changed_files(db: sqlite3.Connection, folder: Folder) -> dict[str, str]:
    """Each file that was added, changed or removed, with its present signature. The schema comes first."""
    known = dict(db.execute("SELECT name, signature FROM files"))
    present = {name: files.signature(folder.location(name)) for name in [names.SCHEMA, *folder.pages()]}
    return {name: present.get(name, "") for name in {**present, **known} if present.get(name) != known.get(name)}


def stored_schema(db: sqlite3.Connection) -> Schema | None:
    row = db.execute("SELECT value FROM meta WHERE key = 'schema'").fetchone()
    return Schema(json.loads(row[0])) if row else None
