from __future__ import annotations

from typing import Any

from memloop.disk import patches
from memloop.errors import MemloopError
from memloop.importers import backup
from memloop.index.facts import Unreadable
from memloop.model import files
from memloop.store.store import Store
from memloop.text.redact import scrub


def export(store: Store) -> dict[str, Any]:
    """Everything, personal entries and patches included, as data for JSON."""
    for problem in store.problems():
        if isinstance(problem, Unreadable):
            raise MemloopError(f"the export would be incomplete: {problem.message}")
    folder = store.folder
    entries = store.index.select(backup.ENTRIES)[::-1]
    diffs = {entry.patch: patches.read(folder, entry.patch) for entry in entries}
    # Neither of these has a scope, so a principal gets neither.
    schema = "" if store.principal else scrub(folder.text(files.SCHEMA))
    topics = [] if store.principal else [f for f in folder.pages() if files.is_topic_name(f.name)]
    return {
        "format": backup.FORMAT,
        "version": backup.VERSION,
        "schema": schema,
        "pinned": scrub(folder.text(files.PINNED)),
        "entries": list(map(backup.record, entries)),
        "topics": {file.name: scrub(folder.text(file)) for file in topics},
        "patches": {digest: diff for digest, diff in diffs.items() if diff is not None},
    }
