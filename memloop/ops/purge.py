from __future__ import annotations

from memloop.disk import journal, traces
from memloop.disk.folder import Folder
from memloop.history import upkeep
from memloop.index.filter import EVERYTHING
from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.records import replace
from memloop.results import Result
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import writing


def purge(store: Store, id: str) -> Result:
    """Erase an entry from every file, index and journal, for good. Git history keeps it."""
    store.require_everything("purge")  # it clears everyone's undo history
    with writing(store, None, Mode.IN_PLACE) as write:
        entry = store.index.get(id)
        write.replace(entry, None)
        for other in store.index.having(Term.LINK, [entry.id]):
            if other.file.is_writable and other.id != entry.id:
                write.replace(other, _without_link(other, entry.id))
    quoting = store.index.select(replace(EVERYTHING, text_contains=entry.text), limit=5)
    store.close()
    journal.clear(journal.place(store.folder))  # no record fits the files any longer
    left = traces.erase(store.folder, traces.Unwanted(entry=entry))

    notes = [
        "Erased from the memory files and the index; the undo history was cleared with it.",
        "If it was ever committed, git history still has it; rotate any secret that it held.",
    ]
    if left:
        notes.append(f"It may still be in {', '.join(left[:5])}, which is read-only here.")
    if not quoting and (others := traces.files_quoting(store.folder, entry)):
        notes.append(f"The same text is also in {', '.join(others[:5])}, which memloop left alone.")
    if quoting:
        notes.append(f"The same text is also in {', '.join(other.id for other in quoting)}.")
    if said_in := _sessions_saying(store.folder, entry.text):
        notes.append(
            f"History has the same text; `memloop history forget {' '.join(said_in)}` erases it."
        )
    husk = Entry(id=entry.id, section=entry.section, file=entry.file)
    return Result(husk, notes=tuple(notes), is_purged=True)


def _without_link(entry: Entry, id: str) -> Entry:
    return replace(
        entry,
        supersedes=tuple(link for link in entry.supersedes if link != id),
        sources=tuple(link for link in entry.sources if link != id),
    )


def _sessions_saying(folder: Folder, text: str) -> list[str]:
    history = upkeep.current(folder)
    past = filter(None, map(history.load, history.names))
    return [session.id for session in past if any(text in p.text for p in session.passages)][-5:]
