"""Take things back: the last write, or every trace of an entry."""

from contextlib import ExitStack
from typing import Any

from memloop import git
from memloop.base import MemloopError, replace
from memloop.disk import fs
from memloop.history import History, exclusions
from memloop.index import EVERYTHING, Term
from memloop.model import Entry, FileRole, MemoryFile, Result, Status, files
from memloop.places import Folder, locate
from memloop.store import Store, commit, journal, traces
from memloop.store.commit import Replacement
from memloop.store.destination import Mode
from memloop.store.write import writing
from memloop.text import plain


def undo(store: Store) -> dict[str, Any]:
    """Take back the last write, byte for byte, unless a file that it changed was edited since."""
    store.require_everything("undo")
    folder = store.folder
    if not folder.exists:
        raise MemloopError("there is no memory here, so nothing to undo")
    with ExitStack() as locks:
        locks.enter_context(commit.lock(folder))
        record = journal.last(folder)
        if record is None:
            raise MemloopError("there is nothing left to undo")
        written = list(filter(None, map(store.index.exact, record.ids)))
        records = [(folder, record)]
        if record.action in (journal.MOVE_OUT, journal.MOVE_IN):
            records.append(_other_half(folder, record, locks))
        # The entry is back where it was before it leaves where it went, so it cannot be lost.
        records.sort(key=lambda pair: pair[1].action == journal.MOVE_IN)
        reversals = [_reversal(*pair) for pair in records]
        for (place, each), changes in zip(records, reversals):
            commit.commit(place, changes)
            fs.remove(each.path)
        store.has_written = True
    store.refresh()
    if record.action == journal.FOLLOW_UP:
        return undo(store)
    restored = [file for changes in reversals for file, _, _ in changes]
    is_a_move = len(records) > 1
    return {
        "action": "move" if is_a_move else record.action,
        "ids": record.ids,
        "files": [str(file) for file in dict.fromkeys(restored) if file.role is not FileRole.GIT],
        "removed": [Result(e).to_dict() for e in written if not store.index.exact(e.id)],
    }


def _other_half(
    folder: Folder, record: journal.UndoRecord, locks: ExitStack
) -> tuple[Folder, journal.UndoRecord]:
    """Lock the other memory of a move between two, and find the move in its journal."""
    other = locate.folder_for(folder.start, user=not folder.is_user)
    if other.exists:
        locks.enter_context(commit.lock(other))
        half = journal.last(other)
        is_opposite = half and {half.action, record.action} == {journal.MOVE_OUT, journal.MOVE_IN}
        if half and is_opposite and set(half.ids) & set(record.ids):
            return other, half
    raise MemloopError(
        f"the last write moved {record.ids[0]} between memories, and the other has changed since; "
        "use `memloop move --to` instead"
    )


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
    projects = locate.of_every_project() if folder.is_user else [folder]
    histories = {history.place: history for history in map(History, projects)}
    try:
        count = exclusions.purge(list(histories.values()), entry.statement)
    except OSError as error:
        return [f"History may still have it, as {error.filename} is read-only here."]
    return (
        [f"Its words were erased from {plain.count(count, 'past session')} too."] if count else []
    )
