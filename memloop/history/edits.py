"""The files that a session edited, and whether they have changed since."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from zlib import crc32

from memloop.model import PastSession
from memloop.places import Checkout, Folder
from memloop.text import dates

# Takes a file's path and when a session ended. Says if the file is surely unchanged since.
WasLeftSo = Callable[[str, str], bool]

_MAX_FILES = 200
_BYTES_IN_A_DIGEST = 2**18
_SECONDS_TO_SETTLE = 60  # for a formatter, or an edit after the last thing that was said
_ABSENT = "absent"


def just_now(path: str, ended: str) -> bool:
    """Trust every file, for a turn that is ending at this moment."""
    return True


def by_the_clock(path: str, ended: str) -> bool:
    if not os.path.exists(path):
        return False
    return dates.moment(os.path.getmtime(path) - _SECONDS_TO_SETTLE) <= ended


def gather(
    folder: Folder, session: PastSession, edits: Iterable[tuple[str, str]], was_left_so: WasLeftSo
) -> tuple[tuple[str, str], ...]:
    """Add edits to the session's files, leaving out any that is outside the checkout."""
    files = dict(session.files)
    top_of = lru_cache(None)(lambda cwd: checkout_of(folder, cwd, session.directory))
    for path, cwd in dict.fromkeys(edits):
        top = top_of(cwd or session.directory or folder.start)
        path = os.path.realpath(os.path.join(top, path))
        name = path[len(top) + 1 :].replace(os.sep, "/")
        if path.startswith(os.path.join(top, "")) and (name in files or len(files) < _MAX_FILES):
            here = path if os.path.isdir(top) else os.path.join(folder.top, name)
            files[name] = _digest(here) if was_left_so(here, session.ended) else ""
    return tuple(files.items())


def changed_since(folder: Folder, files: Iterable[tuple[str, str]]) -> list[str]:
    return [name for name, digest in files if _digest(os.path.join(folder.top, name)) != digest]


def checkout_of(folder: Folder, cwd: str, first_cwd: str = "") -> str:
    """Return the root of the checkout that the session was in, which may be gone."""
    cwd = os.path.realpath(cwd)
    if os.path.isdir(cwd):
        checkout = Checkout.around(cwd) if folder.checkout else None
        if checkout and (checkout.main == folder.root or not checkout.superproject):
            return checkout.top
    inside, worktrees, rest = cwd.partition(f"{os.sep}worktrees{os.sep}")
    if worktrees and inside.startswith(folder.root):
        return inside + worktrees + rest.partition(os.sep)[0]
    if os.path.join(cwd, "").startswith(os.path.join(folder.root, "")):
        return folder.root
    return os.path.realpath(first_cwd or cwd)


def _digest(path: str) -> str:
    if not os.path.isfile(path):
        return _ABSENT
    try:
        with open(path, "rb") as file:
            return f"{crc32(file.read(_BYTES_IN_A_DIGEST), os.path.getsize(path)):08x}"
    except OSError:
        return _ABSENT
