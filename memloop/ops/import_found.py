from __future__ import annotations

from typing import Any

from memloop.disk import sessions
from memloop.errors import MemloopError, Progress
from memloop.history import discovery
from memloop.history.records import History
from memloop.importers import nearby
from memloop.ops.history_import import history_import
from memloop.ops.import_from import import_from
from memloop.store.store import Store

_SECONDS_TO_COUNT = 60


def import_found(
    store: Store, *, dry_run: bool, team: bool, progress: Progress | None
) -> dict[str, Any]:
    """Take in all that the project has already: its past sessions, and other tools' notes."""
    imports = []
    for find in nearby.importable(store.folder):
        try:
            done = import_from(store, find.path, dry_run=dry_run, team=team, progress=progress)
        except MemloopError as error:  # the others may still be wanted
            done = {"error": str(error)}
        imports.append({"what": find.what, "path": find.path, **done})
    past = 0
    if store.uses_history and dry_run:
        past, _ = discovery.count_unrecorded(
            History(store.folder), sessions.current_id(), _SECONDS_TO_COUNT
        )
    elif store.uses_history:
        past = history_import(store, progress=progress)["added"]
    return {"sessions": past, "imports": imports}
