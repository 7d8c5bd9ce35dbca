"""A spare copy, in the home, of the files that git does not keep and `git clean` deletes.

The copy of a file that has gone is set aside, and never written over, until `doctor --fix`
restores it.
"""

import os
import time
from contextlib import suppress

from memloop.base import MemloopError
from memloop.disk import fs, home, templates
from memloop.model import MemoryFile, files
from memloop.places import Folder, identity

_CURRENT = "current"
_LOST = "lost-"
# In `.local/`, the state of the files when they were last copied. `git clean` deletes it too.
_STAMP = "spared"


def keep(folder: Folder) -> None:
    """Copy the files if they have changed. What a sandbox stops is done by the next call."""
    if folder.is_user:  # which is in the home already
        return
    place, stamp = identity.spare_place(folder), os.path.join(folder.local, _STAMP)
    present = folder.spared()
    signatures = (fs.signature(folder.location(file)) for file in present)
    state = os.fsencode("\n".join([place, folder.lasting_project, *signatures]))
    noted = fs.read_bytes(stamp) or b""
    if noted == state:
        return
    with suppress(OSError):
        _set_aside(folder, are_the_same_files=noted.startswith(os.fsencode(place)))
        for file in present:
            _copy(folder, file)
        if os.path.isdir(folder.local):
            identity.register_memory(folder)
            fs.replace(stamp, state)


def drop(folder: Folder, file: MemoryFile) -> None:
    """Delete the copy of a file that a write removes on purpose."""
    if file.layer.has_spare_copy:
        with suppress(OSError):
            fs.remove(os.path.join(identity.spare_place(folder), _CURRENT, file.name))


def distrust(folder: Folder) -> None:
    """Forget what was copied, as git now tracks personal files and may have replaced them."""
    fs.remove(os.path.join(folder.local, _STAMP))


def lost(folder: Folder) -> list[tuple[MemoryFile, str]]:
    """List each copy that was set aside, with its path; newest first."""
    return every_copy(folder, _LOST)[::-1]


def every_copy(folder: Folder, prefix: str = "") -> list[tuple[MemoryFile, str]]:
    """List the copies in the subfolders whose names start so, each with its path."""
    place = identity.spare_place(folder)
    return [
        (files.named(name), os.path.join(place, subfolder, name))
        for subfolder in fs.listing(place)
        if subfolder.startswith(prefix)
        for name in filter(files.is_ours, fs.files_below(os.path.join(place, subfolder)))
    ]


def advice(folder: Folder) -> str:
    names = ", ".join(sorted({file.name for file, _ in lost(folder)}))
    package = "" if folder.project == folder.top else f" of {os.path.basename(folder.project)}"
    return (
        f"{names}{package} was deleted or overwritten; `memloop doctor --fix` restores it from "
        f"{identity.spare_place(folder)} (to let it go, delete the {_LOST}* folder there)"
    )


def _set_aside(folder: Folder, *, are_the_same_files: bool) -> None:
    aside = f"{_LOST}{time.strftime('%Y-%m-%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"
    for file, path in every_copy(folder, _CURRENT):
        original = folder.location(file)
        if not os.path.isfile(original) or not (are_the_same_files or _has_all(original, path)):
            with suppress(FileNotFoundError):  # another process has done it
                os.renames(path, os.path.join(identity.spare_place(folder), aside, file.name))


def _has_all(original: str, copy: str) -> bool:
    """Tell whether a file has every line of its copy, a redacted one aside."""
    ours, theirs = (set((fs.read_bytes(path) or b"").splitlines()) for path in (original, copy))
    return all(b"[REDACTED:" in line for line in theirs - ours)


def _copy(folder: Folder, file: MemoryFile) -> None:
    path = os.path.join(identity.spare_place(folder), _CURRENT, file.name)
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
