"""Find what became of the code that an anchor was saved against."""

from __future__ import annotations

import os
from functools import cache

from memloop import git
from memloop.anchors import fingerprints, lines
from memloop.disk.folder import Folder
from memloop.model.anchor import LINES_WITH, MENTIONED, Anchor, Freshness, Verdict

_MAX_RENAMES = 8
_MAX_CANDIDATES = 300
_MAX_COMMITS = 30


class Tracker:
    """It asks git each thing once, since a renamed folder moves many files in one commit."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._renames = cache(lambda commit: git.renames(folder.project, commit))
        self._project_files = cache(lambda: git.project_files(folder.project))
        self._renamed_in: list[str] = [""]  # commits, and the empty one for the working tree

    def examine(self, anchor: Anchor) -> Verdict:
        folder, path = self._folder, anchor.path
        is_mentioned = anchor.fingerprint == MENTIONED
        if folder.relative(path) is None:
            return Verdict(anchor, path, Freshness.FRESH if is_mentioned else Freshness.GONE)
        if not self._exists(path):
            if is_mentioned and not self._was_here_alone(path):
                return Verdict(anchor, path, Freshness.FRESH)
            path = self._renamed(path) or self._with_same_content(anchor) or path
        now = fingerprints.of_file(folder, path, anchor.symbol)
        if not now:
            return Verdict(anchor, path, Freshness.GONE)
        if anchor.fingerprint in ("", MENTIONED, now):
            return Verdict(anchor, path, Freshness.FRESH)
        is_same = fingerprints.matches(path, fingerprints.source(folder, path) or b"", anchor)
        return Verdict(anchor, path, Freshness.FRESH if is_same else Freshness.CHANGED)

    def _was_here_alone(self, path: str) -> bool:
        """People also name examples, other projects' files, and a file by the end of its path."""
        if not git.commits(self._folder.project, [path], 1):
            return False
        return "/" in path or not any(name.endswith("/" + path) for name in self._project_files())

    def _renamed(self, path: str) -> str:
        for _ in range(_MAX_RENAMES):
            path = self._next_name(path)
            if not path or self._exists(path):
                return path
        return ""

    def _next_name(self, path: str) -> str:
        for commit in self._renamed_in:
            if name := self._renames(commit).get(path):
                return name
        for last in git.commits(self._folder.project, [path], 1):
            self._renamed_in.append(last.hash)
            return self._renames(last.hash).get(path, "")
        return ""

    def _with_same_content(self, anchor: Anchor) -> str:
        """For a move that git has no record of: one not staged, or older than a shallow clone."""
        if anchor.fingerprint in ("", MENTIONED):
            return ""
        name = os.path.basename(anchor.path)
        word = anchor.symbol.removeprefix(LINES_WITH).rpartition(".")[2]
        paths = git.files_naming(self._folder.project, [word]) if word else self._project_files()
        # One key or line can be the same by chance, so for those the file's name must be too.
        is_slight = word and (anchor.symbol.startswith(LINES_WITH) or lines.has_keys(name))
        ending = f"/{name}" if is_slight else os.path.splitext(name)[1]
        alike = [path for path in paths if f"/{path}".endswith(ending)]
        alike.sort(key=lambda path: os.path.basename(path) != name)
        for path in alike[:_MAX_CANDIDATES]:
            if fingerprints.of_file(self._folder, path, anchor.symbol) == anchor.fingerprint:
                return path
        return ""

    def _exists(self, path: str) -> bool:
        return os.path.exists(os.path.join(self._folder.project, path))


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
