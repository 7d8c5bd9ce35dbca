"""Find what became of the code that an anchor was saved against."""

from __future__ import annotations

import os

from memloop import git
from memloop.anchors import fingerprints
from memloop.disk.folder import Folder
from memloop.model.anchor import Anchor, Freshness, Verdict

_MAX_RENAMES = 8
_MAX_CANDIDATES = 300
_MAX_COMMITS = 30


def examine(folder: Folder, anchor: Anchor) -> Verdict:
    path = anchor.path
    if folder.relative(path) is None:
        return Verdict(anchor, path, Freshness.GONE)
    if not _exists(folder, path):
        path = _renamed(folder, path) or _with_same_content(folder, anchor) or path
    now = fingerprints.of_file(folder, path, anchor.symbol)
    if not now:
        return Verdict(anchor, path, Freshness.GONE)
    if anchor.fingerprint and now != anchor.fingerprint:
        return Verdict(anchor, path, Freshness.CHANGED)
    return Verdict(anchor, path, Freshness.FRESH)


def responsible(folder: Folder, verdict: Verdict, since: str) -> list[git.Commit]:
    """The commits that changed the anchored code since it was saved, newest first."""
    anchor = verdict.anchor
    paths = list(dict.fromkeys([verdict.path, anchor.path]))

    def fingerprint_at(commit: str) -> str:
        for path in paths:
            data = git.file_at(folder.project, commit, path)
            if data is not None:
                return fingerprints.of_code(verdict.path, data, anchor.symbol)
        return ""

    found: list[git.Commit] = []
    for commit in git.commits(folder.project, paths, _MAX_COMMITS):
        fingerprint = fingerprint_at(commit.hash)
        if fingerprint == anchor.fingerprint:
            return found
        if fingerprint != fingerprint_at(commit.hash + "^"):
            found.append(commit)
    # What was saved was never committed, or is beyond a shallow clone; go by the clock instead.
    return [commit for commit in found if commit.time >= since]


def _renamed(folder: Folder, path: str) -> str:
    for _ in range(_MAX_RENAMES):
        path = _next_name(folder, path)
        if not path or _exists(folder, path):
            return path
    return ""


def _next_name(folder: Folder, path: str) -> str:
    if uncommitted := git.renames(folder.project).get(path):
        return uncommitted
    last = git.commits(folder.project, [path], 1)
    return git.renames(folder.project, last[0].hash).get(path, "") if last else ""


def _with_same_content(folder: Folder, anchor: Anchor) -> str:
    """For a move that git has no record of: one not yet staged, or older than a shallow clone."""
    if not anchor.fingerprint:
        return ""
    if anchor.symbol:
        paths = git.files_naming(folder.project, [anchor.symbol.rpartition(".")[2]])
    else:
        paths = git.project_files(folder.project)
    name = os.path.basename(anchor.path)
    alike = [path for path in paths if path.endswith(os.path.splitext(name)[1])]
    alike.sort(key=lambda path: os.path.basename(path) != name)
    for path in alike[:_MAX_CANDIDATES]:
        if fingerprints.of_file(folder, path, anchor.symbol) == anchor.fingerprint:
            return path
    return ""


def _exists(folder: Folder, path: str) -> bool:
    return os.path.exists(os.path.join(folder.project, path))
