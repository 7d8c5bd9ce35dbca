"""Tell, from stat alone, which files the index is behind on."""

from __future__ import annotations

import json
import os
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
        applying = folder.schema_file if file is files.SCHEMA else file
        signature = fs.signature(folder.location(applying))
        if known.pop(file.name, None) != signature:
            changed[file] = signature
    for name in known:
        changed[files.named(name)] = ""
    return changed


def unsure_entries(db: sqlite3.Connection) -> dict[str, str]:
    """Return the kin keys that were settled by more than their own copies.

    Each has the state that git was in. One that has none depends on the rest of the files.
    """
    found = db.execute("SELECT value FROM meta WHERE key = 'asked git'").fetchone()
    return dict(json.loads(found[0])) if found else {}


def note_unsure_entries(db: sqlite3.Connection, unsure: dict[str, str]) -> None:
    db.execute("REPLACE INTO meta VALUES ('asked git', ?)", (json.dumps(unsure),))


def overtaken_by_git(db: sqlite3.Connection, folder: Folder) -> list[str]:
    """List the ids that a commit or a fetch may have settled otherwise since they last were."""
    unsure = unsure_entries(db).items()
    return [id for id, state in unsure if state and state != git_state(folder)]


def git_state(folder: Folder) -> str:
    if not folder.checkout:
        return ""
    names = ("index", "HEAD", "FETCH_HEAD", os.path.join("logs", "HEAD"))
    return " ".join(fs.signature(os.path.join(folder.checkout.git_dir, name)) for name in names)


def stored_schema(db: sqlite3.Connection) -> Schema | None:
    found = db.execute("SELECT value FROM meta WHERE key = 'schema'").fetchone()
    return Schema.from_json(found[0]) if found else None
