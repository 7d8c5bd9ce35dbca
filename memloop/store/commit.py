"""The one path by which bytes reach the memory files: locked, journalled and atomic."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from filelock import FileLock, Timeout

from memloop.base import EditedMeanwhile, MemloopError
from memloop.disk import fs, home
from memloop.model import MemoryFile, files, layers
from memloop.places import Folder, links, locate
from memloop.places.folder import OUTSIDE_THE_CHECKOUT
from memloop.safekeeping import local, spare, upkeep
from memloop.store import journal

LOCK_SECONDS = 30


class _RolledBack(MemloopError):
    pass


class Replacement(NamedTuple):
    """None stands for a file that is not there."""

    file: MemoryFile
    old: bytes | None
    new: bytes | None


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold a lock. The system releases it when its holder dies, so it cannot be left stuck."""
    try:
        with FileLock(path).acquire(timeout=LOCK_SECONDS, poll_interval=0.02):
            yield
    except Timeout:
        raise MemloopError(
            "another memloop process is holding the lock; try again shortly"
        ) from None


@contextmanager
def lock(folder: Folder) -> Iterator[None]:
    """Hold the lock that every writer takes. This creates the folder, hidden from git."""
    if folder.is_user:
        home.make(home.path("user"))
    places = []
    if locate.is_confined_to_worktree(folder):
        os.makedirs(os.path.join(folder.held, journal.NAME, folder.worktree), exist_ok=True)
    else:
        os.makedirs(folder.team, exist_ok=True)
        upkeep.prepare(folder)
        places.append(folder.local)
    # A sandboxed writer can take only this one, so once there has been one, every writer does.
    if os.path.isdir(folder.held) and fs.is_writable(folder.held):
        places.append(folder.held)
    with ExitStack() as stack:
        for place in places:
            stack.enter_context(locked(os.path.join(place, local.LOCK)))
        yield


def commit(
    folder: Folder, changes: list[Replacement], action: str = "", ids: Sequence[str] = ()
) -> None:
    """Replace the files in order. With an action, `undo` can take it back.

    All are written out before any is replaced, so a full disk changes nothing.
    """
    changes = [change for change in changes if change.old != change.new]
    _sweep(folder)
    staged = {}
    record = ""
    try:
        for file, _, new in changes:
            if new is not None:
                _check(folder, file, new)
                staged[file] = fs.stage(folder.path(file), new)
        if action and changes:
            steps = [journal.Step.between(file.name, old, new) for file, old, new in changes]
            record = journal.add(folder, action, list(ids), steps)
        _swap(folder, changes, staged)
        spare.keep(folder)
    except (EditedMeanwhile, _RolledBack):
        if record:
            fs.remove(record)
        raise
    finally:
        for path in staged.values():
            fs.remove(path)


def _swap(folder: Folder, changes: list[Replacement], staged: dict[MemoryFile, str]) -> None:
    """Rename the files. An editor ignores the lock, so they are compared before and after."""
    expected = {file: old for file, old, _ in changes}
    with ExitStack() as stack:
        originals = {}
        for file in expected:
            # Windows cannot replace a file that is open, so there the first look has to do.
            if os.name == "posix" and os.path.exists(folder.path(file)):
                originals[file] = stack.enter_context(open(folder.path(file), "rb"))
        for file, old in expected.items():
            if fs.read_bytes(folder.path(file)) != old:
                raise EditedMeanwhile(file.name)
        _rename_all_or_none(folder, expected, staged)
        last_seen = {file: original.read() for file, original in originals.items()}
    if edited := {file: data for file, data in last_seen.items() if data != expected[file]}:
        _put_back(folder, {**expected, **edited})
        raise EditedMeanwhile(next(iter(edited)).name)


def _rename_all_or_none(
    folder: Folder, old: dict[MemoryFile, bytes | None], staged: dict[MemoryFile, str]
) -> None:
    done: dict[MemoryFile, bytes | None] = {}
    for file in old:
        try:
            if file in staged:
                fs.rename(staged[file], folder.path(file))
            else:
                spare.drop(folder, file)
                fs.remove(folder.location(file))  # a link goes, and never what it leads to
        except OSError as error:
            cause = f"cannot replace {file} ({error.strerror})"
            try:
                _put_back(folder, done)
            except OSError:
                raise MemloopError(
                    f"{cause}, and only a part was written; `memloop undo` takes that back"
                ) from None
            raise _RolledBack(
                f"{cause}, so nothing was written; close any program that has it open"
            ) from None
        done[file] = old[file]


def _put_back(folder: Folder, contents: dict[MemoryFile, bytes | None]) -> None:
    for file, data in reversed(contents.items()):
        if data is None:
            fs.remove(folder.path(file))
        else:
            fs.replace(folder.path(file), data)


def _check(folder: Folder, file: MemoryFile, new: bytes) -> None:
    if folder.is_left_out(file):
        raise MemloopError(OUTSIDE_THE_CHECKOUT)
    if len(new) > files.MAX_FILE_BYTES or new.count(b"\n") > files.MAX_FILE_LINES:
        raise MemloopError(
            f"{file} would pass its size limit; move older entries to another .md file"
        )
    links.check_writable(folder.location(file), file)
    path = folder.path(file)
    if os.path.exists(path) and not os.access(path, os.W_OK):  # renaming over it would succeed
        advice = "" if os.access(os.path.dirname(path), os.W_OK) else f". {locate.sandbox_advice()}"
        raise MemloopError(f"{file} is read-only; make it writable{advice}")


def _sweep(folder: Folder) -> None:
    """Remove what a killed writer had staged."""
    pending = os.path.join(folder.team, layers.BRANCH.prefix)
    own = [folder.own(""), journal.place(folder), folder.held]
    for place in filter(
        fs.is_writable, {folder.team, folder.personal, folder.private, pending, *own}
    ):
        for name in fs.real_listing(place):
            # Other files are staged without the lock, and may be in use.
            needs_lock = ".md." in name or ".yaml." in name or name[0].isdigit()
            if needs_lock and name.endswith(fs.TEMP_SUFFIX):
                fs.remove(os.path.join(place, name))
