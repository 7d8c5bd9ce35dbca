from __future__ import annotations

from memloop.history import purging
from memloop.history.records import History
from memloop.index.filter import EVERYTHING
from memloop.index.tables import Term
from memloop.model.entry import Entry, Status
from memloop.places import neighbours
from memloop.places.folder import Folder
from memloop.records import replace
from memloop.results import Result
from memloop.store import journal, traces
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import writing
from memloop.text import plain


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
    notes += _from_history(store.folder, entry)
    husk = Entry(id=entry.id, section=entry.section, file=entry.file)
    return Result(replace(husk, status=Status.PURGED), notes=notes)


def _without_link(entry: Entry, id: str) -> Entry:
    return replace(
        entry,
        supersedes=tuple(link for link in entry.supersedes if link != id),
        sources=tuple(link for link in entry.sources if link != id),
    )


def _from_history(folder: Folder, entry: Entry) -> list[str]:
    """Erase its words from past sessions. The user's own entry may be in any project's."""
    projects = neighbours.of_every_project() if folder.is_user else [folder]
    histories = {history.place: history for history in map(History, projects)}
    try:
        count = purging.purge(list(histories.values()), entry.statement)
    except OSError as error:
        return [f"History may still have it, as {error.filename} is read-only here."]
    return (
        [f"Its words were erased from {plain.count(count, 'past session')} too."] if count else []
    )
