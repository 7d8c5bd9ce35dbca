"""A spare copy, in `MEMLOOP_HOME`, of the files that git does not keep and `git clean` deletes.

A ledger in `.local/` notes which version of each file was copied. A copy that the ledger does not
know belongs to a file that has since been deleted, so it is set aside and never written over.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from memloop.disk import fs, home, identity, templates
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.model import files
from memloop.model.files import FileRole, MemoryFile

_CURRENT = "current"
_LOST = "lost-"
_UNCOMMITTED = "uncommitted-"  # for each worktree, its branch files that no commit has yet
_LEDGER = "spare.json"
_REMOVED = "removed"  # in the ledger, for a file that a write removed on purpose
_PATH = "path"  # beside a memory's copies, the directory that they are of

Ledger = dict[str, str]  # the signature of each file that was copied, by its name


def place(folder: Folder) -> str:
    """Locate a memory's copies. Each clone has its own, which follow it when it moves."""
    if folder.is_chosen or not folder.checkout:
        return home.path("spare", _name_by_path(folder))
    project = identity.of(folder)
    name = project.first_name or project.name
    package = os.path.relpath(folder.project, folder.top).replace(os.sep, "/")
    return home.path("spare", home.name_for(name, f"{project.checkout} {package}"))


def _name_by_path(folder: Folder) -> str:
    return home.name_for(folder.lasting_project, folder.personal)


def keep(folder: Folder) -> None:
    """Copy the files that have changed, and set aside the copies of those that have gone.

    A sandbox may not allow it. What is left undone is done by the next call from outside one.
    """
    if folder.is_user:  # which is in the home already
        return
    noted = _ledger(folder)
    present = {file.name: fs.signature(folder.location(file)) for file in folder.spared()}
    if noted == present:
        return
    ledger = {
        name: was for name, was in (noted or {}).items() if name in present or was == _REMOVED
    }
    with suppress(OSError):
        if noted is None:
            _adopt(folder)
        _set_aside(folder, ledger)
        _copy_changed(folder, ledger, present)
    if ledger != (noted or {}) or ledger == present:
        _note(folder, ledger)


def _copy_changed(folder: Folder, ledger: Ledger, present: Ledger) -> None:
    """Copy each file that has changed, noting it at once, as the next may be refused."""
    for name in ledger.keys() - present.keys():
        del ledger[name]
    for name, signature in present.items():
        if ledger.get(name) != signature:
            _copy(folder, files.named(name))
            ledger[name] = signature


def note_removed(folder: Folder, file: MemoryFile) -> None:
    """Note that a write has removed a file on purpose, so that its copy goes too."""
    if file.layer.has_spare_copy:
        _note(folder, {**(_ledger(folder) or {}), file.name: _REMOVED})
    elif file.role is FileRole.PENDING:
        with suppress(OSError):
            fs.remove(os.path.join(place(folder), _UNCOMMITTED + folder.worktree, file.name))


def keep_branch_files(folder: Folder, uncommitted: list[MemoryFile]) -> None:
    if folder.checkout:
        with suppress(OSError):
            for file in uncommitted:
                _copy(folder, file, _UNCOMMITTED + folder.worktree)


def uncommitted_branch_files(folder: Folder) -> list[MemoryFile]:
    return [file for file, _ in _copies_in(folder, _UNCOMMITTED + folder.worktree)]


def settle_branch_files(folder: Folder) -> None:
    """Keep copies of the branch files that are not committed, and of no others.

    The copy of one that is gone, and that git has never had, is set aside.
    """
    copies = _copies_in(folder, _UNCOMMITTED + folder.worktree)
    present = folder.pending()
    if not folder.checkout or not (copies or present):
        return
    from memloop import git  # a slow import, which most hooks do without

    committed = set(git.files_at(folder.team, "HEAD")) if present else set()
    uncommitted = [file for file in present if file.name not in committed]
    keep_branch_files(folder, uncommitted)
    for file, path in copies:
        name = os.path.relpath(folder.location(file), folder.top).replace(os.sep, "/")
        with suppress(OSError):
            if file not in present and not git.was_ever_committed(folder.top, name):
                os.renames(path, os.path.join(place(folder), _name_for_the_lost(), file.name))
            elif file not in uncommitted:
                fs.remove(path)


def distrust(folder: Folder) -> None:
    """Forget what was copied, as git now tracks personal files and may have replaced them."""
    fs.remove(os.path.join(folder.local, _LEDGER))


def lost(folder: Folder) -> list[tuple[MemoryFile, str]]:
    """List each copy that was set aside, with its path; newest first."""
    names = [name for name in fs.listing(place(folder)) if name.startswith(_LOST)]
    return [copy for name in reversed(names) for copy in _copies_in(folder, name)]


def every_copy(folder: Folder) -> list[tuple[MemoryFile, str]]:
    names = [name for name in fs.listing(place(folder)) if name.startswith(_UNCOMMITTED)]
    return [copy for name in [_CURRENT, *names] for copy in _copies_in(folder, name)] + lost(folder)


def advice(folder: Folder) -> str:
    names = sorted({file.name for file, _ in lost(folder)})
    if not names:
        return ""
    package = "" if folder.project == folder.top else f" of {os.path.basename(folder.project)}"
    return (
        f"{', '.join(names)}{package} was deleted or overwritten; `memloop doctor --fix` restores "
        f"it from {place(folder)} (to let it go, delete the {_LOST}* folder there)"
    )


def known_projects(folder: Folder | None = None) -> list[str]:
    """List the directories whose memories have been used, even if gone; or a repository's."""
    label = os.path.basename(place(folder)).rpartition("-")[0] if folder else ""
    names = [name for name in fs.listing(home.path("spare")) if name.startswith(label)]
    paths = [fs.first_line(home.path("spare", name, _PATH)) for name in names]
    return list(dict.fromkeys(filter(None, paths)))


def _adopt(folder: Folder) -> None:
    """List the project, and gather the copies that 0.2 filed under its path."""
    places = [place(folder), home.path("spare", _name_by_path(folder))]
    if not folder.exists and not any(map(os.path.isdir, places)):
        return
    home.make(home.path("spare"))
    if not folder.is_chosen:
        fs.replace(os.path.join(place(folder), _PATH), os.fsencode(folder.lasting_project))
    own_name = os.path.basename(place(folder))
    checksum = "-" + _name_by_path(folder).rpartition("-")[2]
    for name in fs.listing(home.path("spare")):
        if name.endswith(checksum) and name != own_name:
            _take_newer(home.path("spare", name), place(folder))


def _take_newer(source: str, target: str) -> None:
    for name in fs.files_below(source):
        theirs, ours = os.path.join(source, name), os.path.join(target, name)
        if not os.path.exists(ours) or os.path.getmtime(theirs) > os.path.getmtime(ours):
            os.makedirs(os.path.dirname(ours), exist_ok=True)
            os.replace(theirs, ours)
        fs.remove_with_empty_folders(theirs)


def _set_aside(folder: Folder, ledger: Ledger) -> None:
    aside = _name_for_the_lost()
    for file, path in _copies_in(folder, _CURRENT):
        if ledger.get(file.name) == _REMOVED:
            fs.remove(path)
        elif file.name not in ledger and _has_more(path, folder.location(file)):
            if file.is_private and folder.checkout and not folder.is_private:
                folder.checkout.mark_private(folder.project, is_private=True)
            with suppress(FileNotFoundError):  # another process has done it
                os.renames(path, os.path.join(place(folder), aside, file.name))


def _name_for_the_lost() -> str:
    return f"{_LOST}{time.strftime('%Y-%m-%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"


def _has_more(copy: str, original: str) -> bool:
    """Tell whether a copy has a line that its file lacks, a redacted one aside."""
    if not os.path.isfile(original):
        return True
    theirs, ours = (set((fs.read_bytes(path) or b"").splitlines()) for path in (copy, original))
    return any(b"[REDACTED:" not in line for line in theirs - ours)


def _copy(folder: Folder, file: MemoryFile, into: str = _CURRENT) -> None:
    path = os.path.join(place(folder), into, file.name)
    try:
        data = folder.read(file)
    except MemloopError:
        return  # reading the memory will say why
    old = fs.read_bytes(path) or b""
    if not data or old == data or (not old and templates.is_blank(file, data)):
        return
    from memloop.format import typed_secrets  # only a change needs the redactor

    # A secret that was typed by hand goes no further. What the copy has already is clean.
    start, end = fs.differing_lines(data, old)
    middle = data[start:end].decode("utf-8", "surrogateescape")
    clean = typed_secrets.without_certain_secrets(middle).encode("utf-8", "surrogateescape")
    home.make(os.path.dirname(path))
    fs.replace(path, data[:start] + clean + data[end:])


def _copies_in(folder: Folder, name: str) -> list[tuple[MemoryFile, str]]:
    top = os.path.join(place(folder), name)
    names = filter(files.is_ours, fs.files_below(top))
    return [(files.named(name), os.path.join(top, name)) for name in names]


def _ledger(folder: Folder) -> Ledger | None:
    """Return the ledger; None if there is none, or it is for copies in another place."""
    try:
        where, ledger = json.loads(fs.read_bytes(os.path.join(folder.local, _LEDGER)) or b"")
        return dict(ledger) if where == _subject(folder) else None
    except (ValueError, TypeError):
        return None


def _note(folder: Folder, ledger: Ledger) -> None:
    if os.path.isdir(folder.local):
        with suppress(OSError):
            path = os.path.join(folder.local, _LEDGER)
            fs.replace(path, json.dumps([_subject(folder), ledger]).encode())


def _subject(folder: Folder) -> str:
    """Say what a ledger is about. After a move it is begun anew, so the new path is listed."""
    return f"{folder.lasting_project} in {place(folder)}"
