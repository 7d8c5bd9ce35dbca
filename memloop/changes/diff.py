"""What differs between the last commit and the working tree, and a patch that is safe to keep."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memloop import git
from memloop.base import MemloopError
from memloop.disk import fs
from memloop.places import Folder
from memloop.secrets.redact import holds_secrets, scrub
from memloop.store.patches import MAX_FILE_BYTES, MAX_TOTAL_BYTES

COMMIT_DIGITS = 12  # of a commit's id, in a change record
_MAX_HASHED_BYTES = 2**20
# By the first character of a record of `git status`: how many fields come before its path, and
# which of them is the blob in HEAD.
_LAYOUTS = {"1": (8, 6), "2": (9, 6), "u": (10, 8)}
_HEADER = b"diff --git "
_PATHS = re.compile(r'diff --git ("a/.*"|a/.*?) ("b/.*"|b/.*)')
# A hunk can begin inside a key, with no BEGIN line to go by.
_KEY_PIECE = re.compile(
    r"(?m)^([ +-][ \t]{0,20}|@@ [^@]* @@ )"
    r"(?:(?=\S*[A-Z])(?=\S*[g-z])[A-Za-z0-9+/]{60,76}|"
    r"[A-Za-z0-9+/=]{4,76}(?=\r?\n.\s{0,20}-----END [A-Z ]*PRIVATE))(?=\r?$)"
)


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


def take_snapshot(folder: Folder) -> Snapshot:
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


def of_snapshot(folder: Folder, snapshot: Snapshot) -> str:
    def lines() -> Iterator[bytes]:
        if snapshot.commit:
            yield from git.diff_lines(folder.project, snapshot.commit, MAX_FILE_BYTES)
        for change in snapshot.files:
            if change.is_untracked or not snapshot.commit:
                yield from _new_file(folder, change)

    return made_safe(folder, lines())


def made_safe(folder: Folder, lines: Iterable[bytes]) -> str:
    kept, size = [], 0
    for part in _parts(lines):
        # The whole header too, since a name with ` b/` in it can be split at the wrong place.
        names = [*paths_of(part), part.partition("\n")[0]]
        if _is_binary(part) or any(
            holds_secrets(name) or is_memory(folder, name) for name in names
        ):
            continue
        kept.append(_KEY_PIECE.sub(r"\1[REDACTED:private-key]", scrub(part)))
        size += len(part.encode())
        if size > MAX_TOTAL_BYTES - MAX_FILE_BYTES:
            megabytes = MAX_TOTAL_BYTES // 2**20
            kept.append(f"[memloop: later files are left out; a patch keeps {megabytes} MB]\n")
            break
    return "".join(kept)


def split(patch: str) -> list[str]:
    """Split a diff into one piece for each file."""
    return [part for part in re.split(r"(?m)^(?=diff --git )", patch) if part]


def paths_of(part: str) -> list[str]:
    """List the old and the new path of one file's piece."""
    header = part.partition("\n")[0]
    found = _PATHS.fullmatch(header)
    return [git.unquote(path)[2:] for path in found.groups()] if found else [header]


def _parts(lines: Iterable[bytes]) -> Iterator[str]:
    """Yield each file's text, cut at the limit, with only one in memory at a time."""
    part: list[bytes] = []
    size, at_line_start = 0, True
    for line in lines:
        if at_line_start and line.startswith(_HEADER) and part:
            yield _finished(part, size)
            part, size = [], 0
        size += len(line)
        at_line_start = line.endswith(b"\n")
        if size <= MAX_FILE_BYTES - 100:
            part.append(line)
    if part:
        yield _finished(part, size)


def _finished(part: list[bytes], size: int) -> str:
    data = b"".join(part)
    text = data.decode("utf-8", "replace")
    if len(data) < size:
        text += f"[memloop: truncated; a file keeps {MAX_FILE_BYTES // 1024} KB]\n"
    return text


def _is_binary(part: str) -> bool:
    said_so = re.search(r"(?m)^(?:Binary files .* differ|GIT binary patch)$", part[:5000])
    return said_so is not None or "\0" in part


def _new_file(folder: Folder, change: FileChange) -> Iterator[bytes]:
    path = os.path.join(folder.project, change.path)
    if os.path.islink(path) or not os.access(path, os.R_OK) or not change.path.isprintable():
        return
    with open(path, "rb") as file:
        lines = re.findall(rb"[^\n]*\n|[^\n]+", file.read(MAX_FILE_BYTES))
    name = change.path.encode()
    yield b"%sa/%s b/%s\nnew file mode 100644\n" % (_HEADER, name, name)
    if lines:
        yield b"--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n" % (name, len(lines))
    for line in lines:
        yield b"+" + (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
