"""Build a patch that is safe to keep: bounded, redacted, with no binaries or files of secrets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from memloop import git
from memloop.changes.snapshot import FileChange, Snapshot, is_memory
from memloop.places.folder import Folder
from memloop.secrets.redact import holds_secrets, scrub
from memloop.store.patches import MAX_FILE_BYTES, MAX_TOTAL_BYTES

_HEADER = b"diff --git "
_PATHS = re.compile(r'diff --git ("a/.*"|a/.*?) ("b/.*"|b/.*)')
# A hunk can begin inside a key, with no BEGIN line to go by.
_KEY_PIECE = re.compile(
    r"(?m)^([ +-][ \t]{0,20}|@@ [^@]* @@ )"
    r"(?:(?=\S*[A-Z])(?=\S*[g-z])[A-Za-z0-9+/]{60,76}|"
    r"[A-Za-z0-9+/=]{4,76}(?=\r?\n.\s{0,20}-----END [A-Z ]*PRIVATE))(?=\r?$)"
)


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
