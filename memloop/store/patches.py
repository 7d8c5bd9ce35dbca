"""The gzipped diffs that change records point to."""

from __future__ import annotations

import gzip
import os
import zlib

from memloop.base import MemloopError
from memloop.disk import fs
from memloop.model import MemoryFile, files
from memloop.places import Folder

MAX_FILE_BYTES = 256 * 1024
MAX_TOTAL_BYTES = 4 * 2**20


def file_for(folder: Folder, digest: str, *, is_personal: bool) -> MemoryFile:
    """Name a patch's file, checking the digest, which comes from a file that anyone can edit."""
    file = files.patch(digest, is_personal=is_personal)
    root = folder.personal if is_personal else folder.team
    if not digest.isalnum() or not fs.is_within(folder.location(file), root):
        raise MemloopError(
            f"the patch {digest[:40]!r} would be outside the memory folder, and is not used"
        )
    return file


def places(folder: Folder, digest: str) -> list[MemoryFile]:
    """List where a patch can be: on this machine, or shared."""
    own, shared = (file_for(folder, digest, is_personal=personal) for personal in (True, False))
    return [own, shared, files.held(own)] if folder.held else [own, shared]


def read(folder: Folder, digest: str) -> str | None:
    if not digest:
        return None
    for file in places(folder, digest):
        if os.path.isfile(folder.location(file)):
            return unpack(folder.location(file))
    return None


def pack(diff: str) -> bytes:
    return gzip.compress(diff.encode("utf-8", "replace"), 6, mtime=0)


def unpack(path: str) -> str:
    try:
        with gzip.open(path) as file:
            return file.read(2 * MAX_TOTAL_BYTES).decode("utf-8", "replace")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise MemloopError(f"{path} is damaged; delete it") from None
