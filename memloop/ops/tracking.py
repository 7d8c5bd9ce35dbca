"""Find what became of the code that an anchor was saved against."""

from __future__ import annotations

import os

from memloop import git
from memloop.disk.folder import Folder
from memloop.ops.anchors import fingerprint
from memloop.text import symbols

_MAX_RENAMES = 8
_MAX_CANDIDATES = 300
_MAX_COMMITS = 30


def examine(folder: Folder, anchor: str, saved: str) -> tuple[str, str]:
    """Where the file is now, and whether the anchored code is fresh, changed or gone."""
    path, _, symbol = anchor.partition("#")
    if folder.relative(path) is None:
        return path, "gone"
    if not _exists(folder, path):
        path = _renamed(folder, path) or _same_content(folder, path, symbol, saved) or path
    mark = fingerprint(folder, path, symbol)
    return path, "gone" if not mark else "changed" if saved and mark != saved else "fresh"


def responsible(folder: Folder, anchor: str, path: str, saved: str, since: str) -> list[git.Commit]:
    """The commits that changed the anchored code since it was saved, newest first."""
    original, _, symbol = anchor.partition("#")

    def mark_at(commit: str) -> str:
        versions = (git.file_at(folder.project, commit, name) for name in dict.fromkeys([path, original]))
        return next((symbols.fingerprint(path, data, symbol) for data in versions if data is not None), "")

    found: list[git.Commit] = []
    for commit in git.commits(folder.project, [path, original], _MAX_COMMITS):
        mark = mark_at(commit.hash)
        if mark == saved:
            return found
        if mark != mark_at(commit.hash + "^"):
            found.append(commit)
    # What was saved was never committed, or is beyond a shallow clone; go by the clock instead.
    return [commit for commit in found if commit.time >= since]


def _renamed(folder: Folder, path: str) -> str:
    for _ in range(_MAX_RENAMES):
        moved = git.renames(folder.project).get(path)
        for commit in [] if moved else git.commits(folder.project, [path], 1):
            moved = git.renames(folder.project, commit.hash).get(path)
        if not moved or _exists(folder, moved):
            return moved or ""
        path = moved
    return ""


def _same_content(folder: Folder, path: str, symbol: str, saved: str) -> str:
    """For a move that git has no record of: one not yet staged, or older than a shallow clone."""
    name, extension = os.path.basename(path), os.path.splitext(path)[1]
    if symbol:
        paths = git.files_naming(folder.project, [symbol.rpartition(".")[2]])
    else:
        paths = git.project_files(folder.project)
    alike = sorted((p for p in paths if p.endswith(extension)), key=lambda p: os.path.basename(p) != name)
    return next((p for p in alike[:_MAX_CANDIDATES] if saved and fingerprint(folder, p, symbol) == saved), "")


def _exists(folder: Folder, path: str) -> bool:
    return os.path.exists(os.path.join(folder.project, path))
