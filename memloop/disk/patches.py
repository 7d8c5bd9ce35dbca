"""The gzipped diffs that change records point to."""

from __future__ import annotations

import gzip
import os
import zlib

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.errors import MemloopError

MAX_FILE_BYTES = 256 * 1024
MAX_TOTAL_BYTES = 4 * 2**20
_SUFFIX = ".patch.gz"


def write(folder: Folder, name: str, diff: str, *, shared: bool) -> None:
    files.replace(_paths(folder, name)[shared], gzip.compress(diff.encode("utf-8", "replace"), 6, mtime=0))


def read(folder: Folder, name: str) -> str | None:
    return next((unpack(path) for path in _paths(folder, name) if os.path.isfile(path)), None) if name else None


def unpack(path: str) -> str:
    try:
        with gzip.open(path) as file:
            return file.read(2 * MAX_TOTAL_BYTES).decode("utf-8", "replace")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise MemloopError(f"{path} is damaged; delete it") from None


def remove(folder: Folder, name: str) -> None:
    for path in _paths(folder, name) if name else []:
        files.remove(path)


def _paths(folder: Folder, name: str) -> list[str]:
    """The personal place, then the shared one. The name comes from a file that anyone may have edited."""
    paths = [os.path.join(place, "patches", name + _SUFFIX) for place in (folder.local, folder.team)]
    if not name.isalnum() or not files.is_within(paths[1], folder.team):
        raise MemloopError(f"the patch {name[:40]!r} would be outside the memory folder, and is not used")
    return paths
