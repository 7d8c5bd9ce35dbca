"""What differs between the last commit and the working tree."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from memloop import git
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.places.folder import Folder

COMMIT_DIGITS = 12  # of a commit's id, in a change record
_MAX_HASHED_BYTES = 2**20
# By the first character of a record of `git status`: how many fields come before its path, and
# which of them is the blob in HEAD.
_LAYOUTS = {"1": (8, 6), "2": (9, 6), "u": (10, 8)}


class FileChange(NamedTuple):
    kind: str  # added, modified, removed or renamed
    path: str
    old_path: str = ""
    old_blob: str = ""
    new_blob: str = ""
    is_untracked: bool = False


class Snapshot(NamedTuple):
    commit: str
    files: list[FileChange]

    @property
    def digest(self) -> str:
        """The same for the same change, whether or not it is staged."""
        sides = []
        for file in self.files:
            if file.kind != "added":
                sides.append((file.old_path or file.path, "-", file.old_blob))
            if file.kind != "removed":
                sides.append((file.path, "+", file.new_blob))
        return hashlib.sha256(ascii(sorted(sides)).encode()).hexdigest()[:12]


def take(folder: Folder) -> Snapshot:
    if not folder.checkout:
        raise MemloopError(
            "this is not a git repository, so there is no change to capture; run `git init`"
        )
    prefix = os.path.relpath(folder.project, folder.checkout.top).replace(os.sep, "/") + "/"
    changes = {}
    for change in _parse(git.status(folder.project), prefix.removeprefix("./")):
        if not is_memory(folder, change.path):
            blob = _blob(os.path.join(folder.project, change.path))
            changes[change.path] = _in_working_tree(change._replace(new_blob=blob))
    found = _with_renames(list(filter(None, changes.values())))
    return Snapshot(git.commit_id(folder.project), found)


def is_memory(folder: Folder, path: str) -> bool:
    full = os.path.join(folder.project, *path.split("/"))
    return full.startswith(os.path.join(folder.team, "")) or "/.claude/memory/" in "/" + path


def _parse(records: list[str], prefix: str) -> Iterator[FileChange]:
    fields = iter(records)
    known = set()
    for record in fields:
        if record[0] == "?":
            path = record[2:].removeprefix(prefix)
            if path not in known and not path.endswith("/"):
                yield FileChange("added", path, is_untracked=True)
            continue
        before_path, blob_at = _LAYOUTS[record[0]]
        parts = record.split(" ", before_path)
        path = parts[-1].removeprefix(prefix)
        old_blob = parts[blob_at]
        known.add(path)
        if record[0] == "2":
            yield FileChange("renamed", path, next(fields).removeprefix(prefix), old_blob)
        else:
            yield FileChange("modified" if old_blob.strip("0") else "added", path, "", old_blob)


def _in_working_tree(change: FileChange) -> FileChange | None:
    """Leave out a staged change that was then taken back in the working tree."""
    if change.new_blob:
        is_unchanged = change.kind == "modified" and change.new_blob == change.old_blob
        return None if is_unchanged else change
    if change.kind == "added":
        return None
    return FileChange("removed", change.old_path or change.path, old_blob=change.old_blob)


def _with_renames(changes: list[FileChange]) -> list[FileChange]:
    """Pair removed files with added ones, since git sees a rename only once it is staged."""
    removed = {change.old_blob: change for change in changes if change.kind == "removed"}
    result = {change.path: change for change in changes}
    for change in changes:
        if change.kind == "added" and (old := removed.pop(change.new_blob, None)):
            del result[old.path]
            result[change.path] = change._replace(
                kind="renamed", old_path=old.path, old_blob=old.old_blob
            )
    return sorted(result.values(), key=lambda change: change.path)


def _blob(path: str) -> str:
    """Return the id that git would give a file, or a cheaper one if it is large; empty if gone."""
    if os.path.islink(path):
        data = os.fsencode(os.readlink(path))
    elif not os.path.isfile(path):
        return ""
    elif os.path.getsize(path) > _MAX_HASHED_BYTES or not os.access(path, os.R_OK):
        return fs.signature(path)
    else:
        data = fs.read_bytes(path) or b""
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()
