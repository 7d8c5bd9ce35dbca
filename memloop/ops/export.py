from __future__ import annotations

from typing import Any

from memloop.errors import MemloopError
from memloop.importers import backup
from memloop.model import files
from memloop.model.entry import typed_ones_as_written
from memloop.model.files import FileRole, MemoryFile
from memloop.secrets.redact import scrub
from memloop.store import patches
from memloop.store.store import Store


def export(store: Store) -> dict[str, Any]:
    """Return everything, personal entries and patches included, as data for JSON."""
    for problem in store.problems():
        if problem.is_unread:
            raise MemloopError(f"the export would be incomplete: {problem.message}")
    folder = store.folder
    entries = typed_ones_as_written(store.index.select(backup.ENTRIES)[::-1])
    diffs = {entry.patch: patches.read(folder, entry.patch) for entry in entries}
    # The schema and topic files have no scope, so a principal gets neither.
    schema = "" if store.principal else scrub(folder.text(folder.schema_file))
    whole_files = _whole_files(store)
    pinned = whole_files.pop(files.PINNED, "")
    return {
        "format": backup.FORMAT,
        "version": backup.VERSION,
        "schema": schema,
        "pinned": pinned,
        "entries": list(map(backup.record, entries)),
        "topics": {file.name: text for file, text in whole_files.items()},
        "private_files": _private_whole_files(store),
        "patches": {digest: diff for digest, diff in diffs.items() if diff is not None},
    }


def _whole_files(store: Store) -> dict[MemoryFile, str]:
    """Read the pinned file and the topic files. A private one goes after the team's."""
    found: dict[MemoryFile, str] = {}
    for file in store.folder.pages():
        if file.role is FileRole.PINNED or (file.role is FileRole.TOPIC and not store.principal):
            earlier = found.get(file.public)
            text = scrub(store.folder.text(file))
            found[file.public] = f"{earlier}\n{text}" if earlier else text
    return found


def _private_whole_files(store: Store) -> list[str]:
    private = [file for file in store.folder.pages() if file.is_private]
    return [file.public.name for file in private if not file.is_writable]
