"""The one path by which bytes reach the memory files: locked, journalled and atomic."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from filelock import FileLock, Timeout

from memloop.disk import files, journal
from memloop.disk.folder import Folder
from memloop.errors import EditedMeanwhile, MemloopError
from memloop.format import names

LOCK_SECONDS = 30


class Replacement(NamedTuple):
    """None stands for a file that is not there."""

    name: str
    old: bytes | None
    new: bytes | None


@contextmanager
def locked(path: str, seconds: float = LOCK_SECONDS) -> Iterator[None]:
    """The system releases the lock when its holder dies, so it cannot be left stuck."""
    try:
        with FileLock(path).acquire(timeout=seconds, poll_interval=0.02):
            yield
    except Timeout:
        raise MemloopError("another memloop process is holding the lock; try again shortly") from None


def commit(folder: Folder, changes: list[Replacement], action: str = "", ids: list[str] | None = None) -> None:
    """Replace the files in order; with an action, so that undo can take it back.

    All are written out before any is replaced, so a full disk changes nothing.
    """
    changes = [change for change in changes if change.old != change.new]
    _sweep(folder)
    staged, record = {}, ""
    try:
        for name, _, new in changes:
            if new is not None:
                _check(folder, name, new)
                staged[name] = files.stage(folder.path(name), new)
        if action and changes:
            record = journal.add(folder, action, ids or [], [journal.Step.between(*change) for change in changes])
        _swap(folder, changes, staged)
    except EditedMeanwhile:
        files.remove(record)
        raise
    finally:
        for path in staged.values():
            files.remove(path)


def _swap(folder: Folder, changes: list[Replacement], staged: dict[str, str]) -> None:
    """An editor ignores the lock, so look just before the renames, and at the old files just after."""
    paths = {name: folder.path(name) for name, _, _ in changes}
    with ExitStack() as stack:
        # Windows cannot replace a file that is open, so there the first look has to do.
        held = [name for name in paths if os.name == "posix" and os.path.exists(paths[name])]
        originals = {name: stack.enter_context(open(paths[name], "rb")) for name in held}
        for name, old, _ in changes:
            if folder.read(name) != old:
                raise EditedMeanwhile(name)
        for name, path in paths.items():
            if name in staged:
                os.replace(staged[name], path)
            else:
                files.remove(path)
        latest = {name: originals[name].read() if name in originals else old for name, old, _ in changes}
    for edited in (name for name, old, _ in changes if latest[name] != old):
        for name, data in reversed(latest.items()):
            if data is None:
                files.remove(paths[name])
            else:
                files.replace(paths[name], data)
        raise EditedMeanwhile(edited)


def _check(folder: Folder, name: str, new: bytes) -> None:
    if len(new) > names.MAX_FILE_BYTES or new.count(b"\n") > names.MAX_FILE_LINES:
        raise MemloopError(f"{name} would pass its size limit; move older entries to another .md file")
    path = folder.path(name)
    if os.path.exists(path) and not os.access(path, os.W_OK):  # renaming over it would succeed
        raise MemloopError(f"{name} is read-only; make it writable")


def _sweep(folder: Folder) -> None:
    """Remove what a killed writer had staged. Other files are staged without the lock, and may be in use."""
    for place in {folder.team, folder.personal, folder.own(""), folder.own("journal")}:
        for name in files.listing(place):
            if name.endswith(files.TEMP_SUFFIX) and (".md." in name or ".yaml." in name or name[0].isdigit()):
                files.remove(os.path.join(place, name))
