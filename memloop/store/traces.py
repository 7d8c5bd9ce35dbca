"""The one list of the places where text can rest outside the memory's own files and history's.

`purge`, `history forget` and history's age limit all erase through it. Whatever starts to keep
people's words somewhere new has to be added to `_ERASERS`.
"""

from __future__ import annotations

import os

from memloop import state
from memloop.base import Record
from memloop.disk import fs
from memloop.model import Entry, MemoryFile, Schema
from memloop.places import Folder, identity, locate
from memloop.places.locate import user_folder
from memloop.safekeeping import local, spare
from memloop.store import journal


class Unwanted(Record):
    """What is to be erased: an entry, or some sessions."""

    entry: Entry | None = None
    sessions: tuple[str, ...] = ()


def erase(folder: Folder, unwanted: Unwanted) -> list[str]:
    """Erase from this memory and from each that could have shown or held the text.

    Return the paths that could not be changed, as in a sandbox.
    """
    left = []
    for memory in _in_reach(folder):
        for eraser in _ERASERS:
            try:
                eraser(memory, unwanted)
            except OSError as error:
                left.append(str(error.filename or memory.local))
    return list(dict.fromkeys(left))


def files_quoting(folder: Folder, entry: Entry) -> list[str]:
    """List the files in a memory's folder that have an entry's words, as an editor's backup may."""
    places = {folder.team, folder.personal}
    paths = sorted(os.path.join(place, n) for place in places for n in fs.files_below(place))
    readable = (path for path in paths if os.path.isfile(path) and not os.path.islink(path))
    words = entry.text.partition("\n")[0].encode()
    return [path for path in readable if words in (fs.read_bytes(path) or b"")]


def _in_reach(folder: Folder) -> list[Folder]:
    """List the memories that could have shown an entry. The user's own reaches every project."""
    if folder.is_user:
        return [folder, *locate.of_every_project()]
    return [*locate.of_repository(folder), user_folder(folder.start)]


def _own_paths(folder: Folder, name: str) -> list[str]:
    """List a file of `.local/` in every worktree, once no link that came with a pull is left."""
    if not os.path.isdir(folder.local):
        return []
    local.claim(folder)
    return local.of_every_worktree(folder, name)


def _from_journals(folder: Folder, unwanted: Unwanted) -> None:
    """Clear a journal that knows of the entry. Each record builds on the last, so all go."""
    if not unwanted.entry:
        return
    places = _own_paths(folder, journal.NAME)
    if folder.held:
        held = os.path.join(folder.held, journal.NAME)
        places += [os.path.join(held, worktree) for worktree in fs.listing(held)]
    for place in places:
        if journal.mentions(place, unwanted.entry):
            journal.clear(place)


def _from_indexes(folder: Folder, unwanted: Unwanted) -> None:
    """Delete them, since SQLite keeps deleted words in its free pages."""
    for place in _own_paths(folder, "") if unwanted.entry else ():
        for name in fs.listing(place):
            if ".sqlite" in name or name.startswith("shortcut-"):
                fs.remove(os.path.join(place, name))


def _from_pages_and_logs(folder: Folder, unwanted: Unwanted) -> None:
    for path in _own_paths(folder, local.PAGE) + _own_paths(folder, local.ERRORS):
        fs.remove(path)


def _from_session_state(folder: Folder, unwanted: Unwanted) -> None:
    for session in state.recent_sessions(folder, limit=None) if _own_paths(folder, "") else ():
        if session.name in unwanted.sessions:
            session.forget("")
        elif unwanted.entry:
            session.forget(unwanted.entry.text, unwanted.entry.id)


def _from_copies(folder: Folder, unwanted: Unwanted) -> None:
    """Cut the entry out of the spare copies, and out of those that sync tools have made."""
    if not unwanted.entry:
        return
    for file, path in spare.every_copy(folder) + folder.sync_copies():
        if file.is_writable:
            _cut_out(file, path, unwanted.entry)


def _from_staged_files(folder: Folder, unwanted: Unwanted) -> None:
    """Remove what a killed process had staged in the spare copy, where no write sweeps."""
    for name in fs.files_below(identity.spare_place(folder)):
        if name.endswith(fs.TEMP_SUFFIX):
            fs.remove(os.path.join(identity.spare_place(folder), name))


_ERASERS = (
    _from_journals,
    _from_indexes,
    _from_pages_and_logs,
    _from_session_state,
    _from_copies,
    _from_staged_files,
)


def _cut_out(file: MemoryFile, path: str, entry: Entry) -> None:
    from memloop.format.page import Page  # only a purge needs the parser
    from memloop.format.reading import read_entry
    from memloop.markdown.splice import Edit, apply

    page = Page(file, (fs.read_bytes(path) or b"").decode("utf-8", "replace"))
    schema = Schema([], {}, [])
    edits = []
    for slot in page.slots:
        copy = read_entry(file, slot, schema)
        if copy.id == entry.id or (
            copy.is_unstamped and copy.wording_digest in entry.earlier_wordings
        ):
            edits.append(Edit(slot.start, slot.end))
    if edits:
        fs.replace(path, apply(page.source, edits).encode())
