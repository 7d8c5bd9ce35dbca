"""The two operations that take text out for good: purge and undo."""

from __future__ import annotations

import os
import shutil
from typing import Any

from memloop import git, libraries
from memloop.disk import files, journal, local, patches, sessions, sharing
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.entry import Entry
from memloop.index import database
from memloop.store.store import Store


def purge(store: Store, id: str) -> Entry:
    """Erase an entry from every file, index and journal. This cannot be undone, and git history keeps it."""
    store.require_everything("purge")  # it clears everyone's undo history
    with store.write("purge", undoable=False) as write:
        entry = store.index.get(id)
        write.replace(entry, None)
        for other in store.index.having("link", [entry.id]):
            if other.file in names.WRITABLE and other.id != entry.id:
                links = {k: [i for i in getattr(other, k) if i != entry.id] for k in ("supersedes", "sources")}
                write.replace(other, other.but(**links))
    quoting = [other.id for other in store.index.select("instr(text, ?)", (entry.text,), limit=5)]
    if not store.index.having("patch", [entry.patch]):
        patches.remove(store.folder, entry.patch)
    store.close()
    _erase_traces(store.folder, entry.text)
    notes = ["Erased from the memory files and the index; the undo history was cleared with it."]
    notes += ["If it was ever committed, git history still has it; rotate any secret that it held."]
    notes += [f"The same text is also in {', '.join(quoting)}."] * bool(quoting)
    return Entry(id=entry.id, section=entry.section, file=entry.file, status="purged", notes=notes)


def undo(store: Store) -> dict[str, Any]:
    """Take back the last write, byte for byte, unless a file that it changed was edited since."""
    store.require_everything("undo")
    libraries.provide()
    from memloop.store import commit, create

    if not store.folder.exists:
        raise MemloopError("there is no memory here, so nothing to undo")
    with commit.locked(create.lock_path(store.folder)):
        record = journal.last(store.folder)
        if record is None:
            raise MemloopError("there is nothing left to undo")
        # Once committed, the folder's git files are the team's, and must not go back to hiding it.
        kept = {sharing.IGNORE, sharing.ATTRIBUTES}.intersection(git.tracked(store.folder.team))
        steps = [(s, store.folder.read(s.name)) for s in record.steps[::-1] if _is_ours(s.name) and s.name not in kept]
        written = list(filter(None, map(store.index.exact, record.ids)))
        due = [(step, now) for step, now in steps if _can_take_back(step, now, record.action)]
        commit.commit(store.folder, [commit.Replacement(s.name, now, s.undo(now or b"")) for s, now in due])
        files.remove(record.path)
        store.has_written = True
    store.close()
    changed = [step.name for step, _ in due if step.name not in (sharing.IGNORE, sharing.ATTRIBUTES)]
    removed = [entry.to_dict() for entry in written if not store.index.exact(entry.id)]
    return {"action": record.action, "ids": record.ids, "files": changed, "removed": removed}


def _can_take_back(step: journal.Step, now: bytes | None, action: str) -> bool:
    if journal.digest(now) == step.after:
        return True
    is_bookkeeping = step.name in (names.AUTO_CHANGES, sharing.IGNORE, sharing.ATTRIBUTES)
    if is_bookkeeping or journal.digest(now) == step.before:  # the write was cut short before this file
        return False
    raise MemloopError(
        f"{step.name} has changed since the last {action}, and undo would overwrite that; retract or move instead"
    )


def _is_ours(name: str) -> bool:
    return name in (*names.WRITABLE, names.PINNED, sharing.IGNORE, sharing.ATTRIBUTES) or names.is_topic(name)


def _erase_traces(folder: Folder, text: str) -> None:
    worktrees = os.path.join(folder.local, "worktrees")
    for place in [folder.local, *(os.path.join(worktrees, name) for name in files.listing(worktrees))]:
        shutil.rmtree(os.path.join(place, "journal"), ignore_errors=True)
        for name in (local.INDEX, local.VECTORS, local.PAGE, local.ERRORS):
            database.discard(os.path.join(place, name))
    for session in sessions.recent(folder):
        session.forget(text)
