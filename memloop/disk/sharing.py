"""Decide what git sees, through the folder's own `.gitignore`. The project's is never touched.

The file's first line says which state it is in. Only the shared state has no such line.
"""

from __future__ import annotations

import os
from zlib import crc32

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.format import names

IGNORE, ATTRIBUTES = ".gitignore", ".gitattributes"
UNION = b"*.md merge=union\n"
PRIVATE = b"# memloop: private\n*\n"
_PERSONAL = ["/CONTEXT.md", "/.local/", f"*{files.TEMP_SUFFIX}", "/.mm-state"]
SHARED = "\n".join(["# Personal files. The rest of this folder is the team's.", *_PERSONAL, ""]).encode()
_UNUSED_MARK = b"# memloop: nothing saved for the team yet"
# Beside files that git may already track, hide only the personal ones, and this file too:
# untracked, it would block the pull or checkout that brings a tracked one.
_ADOPTED_MARK = b"# memloop made this file, and shares it after the first save for the team\n"
_ADOPTED = _ADOPTED_MARK + "\n".join([*_PERSONAL, f"/{IGNORE}", ""]).encode()


def unused(pristine: list[tuple[str, bytes]]) -> bytes:
    """Ignores everything, and notes what the team files hold, so that a hand edit can be told."""
    return _UNUSED_MARK + f"\n# {' '.join(_sum(*pair) for pair in pristine)}\n*\n".encode()


def state(folder: Folder) -> str:
    """private, unused or shared."""
    current = _current(folder.team) or b""
    if current.startswith(_UNUSED_MARK):
        return "unused"
    return "private" if b"*" in current.split() else "shared"


def for_team_write(folder: Folder) -> dict[str, bytes]:
    """The git files that must change when something is saved for the team."""
    changes = {}
    if (_current(folder.team) or _UNUSED_MARK).startswith((_UNUSED_MARK, _ADOPTED_MARK)):
        changes[IGNORE] = SHARED
    if folder.read(ATTRIBUTES) is None:
        changes[ATTRIBUTES] = UNION
    return changes


def keep(folder: Folder) -> None:
    """Hide personal files that a checkout exposed, and show team files that were edited by hand."""
    for place in {folder.team, folder.personal}:
        path, current = os.path.join(place, IGNORE), _current(place)
        if current is None:
            _create(path, _ADOPTED if _team_files(place) else unused([]))
        elif current.startswith(_UNUSED_MARK):
            if place == folder.team and _was_edited(folder, current):
                for name, data in for_team_write(folder).items():
                    files.replace(folder.path(name), data)
        elif not _hides_personal(current):
            files.replace(path, current.rstrip(b"\r\n") + b"\n" + SHARED)


def _current(place: str) -> bytes | None:
    path = os.path.join(place, IGNORE)
    return b"" if os.path.islink(path) else files.read_bytes(path)  # git follows no such link either


def _hides_personal(ignore: bytes) -> bool:
    rules = {rule.strip(b"/") for rule in ignore.split()}
    return b"*" in rules or {b"CONTEXT.md", b".local"} <= rules


def _team_files(place: str) -> list[str]:
    return [n for n in files.listing(place) if (n.endswith(".md") or n == names.SCHEMA) and n != names.CONTEXT]


def _was_edited(folder: Folder, ignore: bytes) -> bool:
    paths = {name: folder.location(name) for name in _team_files(folder.team)}
    return any(
        not os.path.isfile(path) or _sum(name, files.read_bytes(path) or b"").encode() not in ignore
        for name, path in paths.items()
    )


def _sum(name: str, data: bytes) -> str:
    return f"{crc32(data, crc32(os.fsencode(name))):08x}"


def _create(path: str, data: bytes) -> None:
    """Never over the file of a process that is creating the folder at the same moment."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temp = files.stage(path, data)
    if os.path.lexists(path):
        files.remove(temp)
    else:
        os.replace(temp, path)
