"""Open history for a query."""

from __future__ import annotations

from contextlib import closing

from memloop.disk.folder import Folder
from memloop.errors import MemloopError, Progress
from memloop.history import upkeep
from memloop.history.shelf import Shelf, safe_id
from memloop.index.database import Connection


def index_of(shelf: Shelf, progress: Progress | None = None) -> closing[Connection]:
    return closing(upkeep.open_index(shelf, progress))


def refresh(folder: Folder) -> None:
    with index_of(upkeep.current(folder)):
        pass


def resolve(typed: str, ids: set[str]) -> str:
    """Any unique prefix of a session's id will do."""
    wanted = safe_id(typed)
    found = [wanted] if wanted in ids else [id for id in ids if wanted and id.startswith(wanted)]
    if not found:
        raise MemloopError(
            f"no session {typed[:60]!r} in this project; `memloop history` lists them"
        )
    if len(found) > 1:
        raise MemloopError(f"{len(found)} sessions start with {wanted!r}; give more of the id")
    return found[0]
