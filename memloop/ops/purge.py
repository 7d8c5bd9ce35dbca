from __future__ import annotations

import shutil

from memloop.disk import journal, local, sessions
from memloop.disk.folder import Folder
from memloop.index import database
from memloop.index.filter import EVERYTHING
from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.records import replace
from memloop.results import Result
from memloop.store.store import Store
from memloop.store.write import writing


def purge(store: Store, id: str) -> Result:
    """Erase an entry from every file, index and journal, for good. Git history keeps it."""
    store.require_everything("purge")  # it clears everyone's undo history
    with writing(store, "purge", undoable=False) as write:
        entry = store.index.get(id)
        write.replace(entry, None)
        for other in store.index.having(Term.LINK, [entry.id]):
            if other.file.is_writable and other.id != entry.id:
                write.replace(other, _without_link(other, entry.id))
    quoting = store.index.select(replace(EVERYTHING, text_contains=entry.text), limit=5)
    store.close()
    _erase_traces(store.folder, entry.text)

    notes = [
        "Erased from the memory files and the index; the undo history was cleared with it.",
        "If it was ever committed, git history still has it; rotate any secret that it held.",
    ]
    if quoting:
        notes.append(f"The same text is also in {', '.join(other.id for other in quoting)}.")
    husk = Entry(id=entry.id, section=entry.section, file=entry.file)
    return Result(husk, notes=tuple(notes), is_purged=True)


def _without_link(entry: Entry, id: str) -> Entry:
    return replace(
        entry,
        supersedes=tuple(link for link in entry.supersedes if link != id),
        sources=tuple(link for link in entry.sources if link != id),
    )


def _erase_traces(folder: Folder, text: str) -> None:
    for path in local.of_every_worktree(folder, journal.NAME):
        shutil.rmtree(path, ignore_errors=True)
    for name in (local.INDEX, local.VECTORS, local.PAGE, local.ERRORS):
        for path in local.of_every_worktree(folder, name):
            database.discard(path)
    for session in sessions.recent(folder):
        session.forget(text)
