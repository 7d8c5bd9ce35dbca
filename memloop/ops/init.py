from __future__ import annotations

from typing import Any

from memloop import git
from memloop.disk import sharing, templates
from memloop.disk.sharing import Sharing
from memloop.errors import MemloopError
from memloop.model import files
from memloop.store import commit, create
from memloop.store.store import Store


def init(store: Store, *, schema: str = "", private: bool | None = None) -> dict[str, Any]:
    """Create the memory, keeping any files there. `private` keeps all of it out of git, or not."""
    folder = store.folder
    if schema:
        templates.schema_text(schema)  # an unknown name is refused before anything is made
    if schema or private is not None:
        store.require_everything("change how the memory is set up")
    with commit.lock(folder):
        if schema and sharing.state(folder) is not Sharing.UNUSED and folder.read(files.SCHEMA):
            raise MemloopError(
                f"this memory is in use and has its own schema; edit {files.SCHEMA} instead"
            )
        created = create.fill(folder, schema)
        if private is not None and private != (sharing.state(folder) is Sharing.PRIVATE):
            rules = sharing.PRIVATE if private else sharing.SHARED
            commit.commit(
                folder, [commit.Replacement(files.IGNORE, folder.read(files.IGNORE), rules)]
            )
    notes = []
    if private and git.tracked(folder.team):
        notes.append("git still tracks files here; `git rm -r --cached .claude/memory` stops that.")
    return {
        "folder": folder.team,
        "created": [file.name for file in created],
        "sharing": str(sharing.state(folder)),
        "notes": notes,
    }
