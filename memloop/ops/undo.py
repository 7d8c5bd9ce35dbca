from __future__ import annotations

from typing import Any

from memloop import git
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.model import files
from memloop.model.files import FileRole, MemoryFile
from memloop.places.folder import Folder
from memloop.results import Result
from memloop.store import commit, journal
from memloop.store.commit import Replacement
from memloop.store.store import Store


def undo(store: Store) -> dict[str, Any]:
    """Take back the last write, byte for byte, unless a file that it changed was edited since."""
    store.require_everything("undo")
    folder = store.folder
    if not folder.exists:
        raise MemloopError("there is no memory here, so nothing to undo")
    with commit.lock(folder):
        record = journal.last(folder)
        if record is None:
            raise MemloopError("there is nothing left to undo")
        written = list(filter(None, map(store.index.exact, record.ids)))
        changes = _reversal(folder, record)
        commit.commit(folder, changes)
        fs.remove(record.path)
        store.has_written = True
    store.refresh()
    return {
        "action": record.action,
        "ids": record.ids,
        "files": [str(file) for file, _, _ in changes if file.role is not FileRole.GIT],
        "removed": [Result(e).to_dict() for e in written if not store.index.exact(e.id)],
    }


def _file_now(folder: Folder, step: journal.Step) -> MemoryFile:
    """Find a step's file, which may have moved if private mode has been turned on since."""
    file = files.named(step.name)
    if file.is_shared and not folder.has(file) and folder.has(files.private(file)):
        return files.private(file) if step.digest_after else file
    return file


def _reversal(folder: Folder, record: journal.UndoRecord) -> list[Replacement]:
    tracked = git.tracked(folder.team)
    steps = {_file_now(folder, step): step for step in record.steps if files.is_ours(step.name)}
    contents = {file: folder.read(file) for file in steps}
    changes = []
    for file, step in reversed(steps.items()):
        if file.role is FileRole.GIT and file.name in tracked:
            continue  # once committed, these are the team's, and must not go back to hiding it
        current = contents[file]
        if journal.digest(current) == step.digest_after:
            changes.append(Replacement(file, current, step.undo(current, contents.values())))
            continue
        was_never_written = journal.digest(current) == step.digest_before  # the write was cut short
        is_bookkeeping = file.is_automatic or file.role in (FileRole.GIT, FileRole.PATCH)
        if not (was_never_written or is_bookkeeping):
            raise MemloopError(
                f"{file} has changed since the last {record.action}, and undo would overwrite "
                "that; retract or move instead"
            )
    return changes
