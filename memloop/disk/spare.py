"""A spare copy, in `MEMLOOP_HOME`, of the files that git does not keep and `git clean` deletes.

A copy whose original has gone is set aside before anything can be written over it.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable

from memloop.disk import fs, home, templates
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.model import files, layers
from memloop.model.files import MemoryFile

_CURRENT = "current"
_LOST = "lost-"


def place(folder: Folder) -> str:
    return home.path("spare", home.name_for(folder.project, folder.personal))


def is_covered(file: MemoryFile) -> bool:
    return file.layer.has_spare_copy


def update(folder: Folder, changed: Iterable[MemoryFile]) -> None:
    if folder.is_user:  # which is in the home already
        return
    for file in filter(is_covered, changed):
        try:
            if data := folder.read(file):
                _copy(folder, file, data)
        except (OSError, MemloopError):
            pass  # as in a sandbox; the memory itself must go on working


def drop(folder: Folder, file: MemoryFile) -> None:
    """The original was removed on purpose."""
    if is_covered(file):
        fs.remove(os.path.join(place(folder), _CURRENT, file.name))


def set_aside_lost(folder: Folder, *, overwritten: bool = False) -> None:
    """`overwritten` says that git has begun to track personal files, and may have replaced them."""
    current = os.path.join(place(folder), _CURRENT)
    for file in files_in(current):
        path = os.path.join(current, file.name)
        is_replaced = overwritten and folder.read(file) != fs.read_bytes(path)
        if not folder.has(file) or is_replaced:
            if file.is_private:
                os.makedirs(folder.private, exist_ok=True)  # so that saving stays private
            lost = f"{_LOST}{time.strftime('%Y-%m-%d-%H%M%S', time.gmtime())}-{os.getpid()}"
            try:
                os.renames(path, os.path.join(place(folder), lost, file.name))
            except OSError:
                pass  # another process has done it, or the home is read-only


def lost(folder: Folder) -> list[tuple[MemoryFile, str]]:
    """Each copy that was set aside, with its path; newest first."""
    found = []
    for name in reversed(fs.listing(place(folder))):
        if name.startswith(_LOST):
            aside = os.path.join(place(folder), name)
            found += [(file, os.path.join(aside, file.name)) for file in files_in(aside)]
    return found


def advice(folder: Folder) -> str:
    names = sorted({file.name for file, _ in lost(folder)})
    if not names:
        return ""
    return (
        f"{', '.join(names)} was deleted or overwritten; `memloop doctor --fix` restores it from "
        f"{place(folder)} (to let it go, delete the {_LOST}* folder there)"
    )


def files_in(copies: str) -> list[MemoryFile]:
    private = fs.listing(os.path.join(copies, layers.PRIVATE.prefix))
    names = [*fs.listing(copies), *(layers.PRIVATE.prefix + name for name in private)]
    return [files.named(name) for name in names if files.is_ours(name)]


def _copy(folder: Folder, file: MemoryFile, data: bytes) -> None:
    from memloop.format import typed_secrets  # only a change needs the redactor

    path = os.path.join(place(folder), _CURRENT, file.name)
    old = fs.read_bytes(path) or b""
    if old == data or (not old and templates.is_blank(file, data)):
        return
    # A secret that was typed by hand goes no further. What the copy has already is clean.
    start, end = fs.differing_lines(data, old)
    middle = data[start:end].decode("utf-8", "surrogateescape")
    clean = typed_secrets.without_certain(middle).encode("utf-8", "surrogateescape")
    home.make(os.path.dirname(path))
    fs.replace(path, data[:start] + clean + data[end:])
