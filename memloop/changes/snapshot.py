"""What differs between the last commit and the working tree."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from memloop import git
from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.errors import MemloopError

_MAX_HASHED_BYTES = 2**20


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
        sides = [(f.old_path or f.path, "-", f.old_blob) for f in self.files if f.kind != "added"]
        sides += [(f.path, "+", f.new_blob) for f in self.files if f.kind != "removed"]
        return hashlib.sha256(ascii(sorted(sides)).encode()).hexdigest()[:12]


def take(folder: Folder) -> Snapshot:
    if not folder.checkout:
        raise MemloopError("this is not a git repository, so there is no change to capture; run `git init`")
    prefix = os.path.relpath(folder.project, folder.checkout.top).replace(os.sep, "/") + "/"
    found = {change.path: change for change in _parse(git.status(folder.project), prefix.removeprefix("./"))}
    changes = [
        change._replace(new_blob=_blob(os.path.join(folder.project, change.path)))
        for change in found.values()
        if not is_memory(folder, change.path)
    ]
    return Snapshot(git.commit_id(folder.project), _with_renames([c for c in map(_settled, changes) if c]))


def is_memory(folder: Folder, path: str) -> bool:
    inside = os.path.join(folder.project, *path.split("/")).startswith(os.path.join(folder.team, ""))
    return inside or "/.claude/memory/" in "/" + path


def _parse(records: list[str], prefix: str) -> Iterator[FileChange]:
    fields = iter(records)
    known = set()
    for record in fields:
        if record[0] == "?":
            if (path := record[2:].removeprefix(prefix)) not in known and not path.endswith("/"):
                yield FileChange("added", path, is_untracked=True)
            continue
        *meta, path = record.split(" ", {"1": 8, "2": 9, "u": 10}[record[0]])
        path, old_blob = path.removeprefix(prefix), meta[8 if record[0] == "u" else 6]
        known.add(path)
        if record[0] == "2":
            yield FileChange("renamed", path, next(fields).removeprefix(prefix), old_blob)
        else:
            yield FileChange("modified" if old_blob.strip("0") else "added", path, "", old_blob)


def _settled(change: FileChange) -> FileChange | None:
    """Only the working tree counts: a staged change that was then taken back there is no change."""
    if not change.new_blob:
        return (
            None
            if change.kind == "added"
            else FileChange("removed", change.old_path or change.path, "", change.old_blob)
        )
    return None if change.kind == "modified" and change.new_blob == change.old_blob else change


def _with_renames(changes: list[FileChange]) -> list[FileChange]:
    """Git sees a rename only once it is staged."""
    removed = {change.old_blob: change for change in changes if change.kind == "removed"}
    result = {change.path: change for change in changes}
    for change in changes:
        if change.kind == "added" and (old := removed.pop(change.new_blob, None)):
            del result[old.path]
            result[change.path] = change._replace(kind="renamed", old_path=old.path, old_blob=old.old_blob)
    return sorted(result.values(), key=lambda change: change.path)


def _blob(path: str) -> str:
    """The id that git would give the file; for a large or unreadable one, a stand-in; empty if it is gone."""
    if os.path.islink(path):
        data = os.fsencode(os.readlink(path))
    elif not os.path.isfile(path):
        return ""
    elif os.path.getsize(path) > _MAX_HASHED_BYTES or not os.access(path, os.R_OK):
        return files.signature(path)
    else:
        data = files.read_bytes(path) or b""
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()
