"""Find what became of the code that an anchor was saved against, and show the difference."""

from __future__ import annotations

import os
import re
from difflib import unified_diff
from functools import cache
from itertools import compress

from memloop import git
from memloop.anchors import fingerprints, lines
from memloop.model import Anchor, Freshness, Verdict
from memloop.model.anchor import LINES_WITH, MENTIONED
from memloop.places import Folder
from memloop.secrets.redact import holds_secrets, scrub
from memloop.text import plain

_MAX_RENAMES = 8
_MAX_CANDIDATES = 300
_MAX_COMMITS = 30


_CONTEXT = 2  # lines around a change
_MAX_BYTES = 500_000
_MOST_LINES = 40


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
        return Verdict(anchor, path, self._freshness(anchor, path))

    def _freshness(self, anchor: Anchor, path: str) -> Freshness:
        now = fingerprints.of_file(self._folder, path, anchor.symbol)
        if not now:
            return Freshness.GONE
        if anchor.fingerprint in ("", MENTIONED, now):
            return Freshness.FRESH
        source = fingerprints.source(self._folder, path) or b""
        return Freshness.FRESH if fingerprints.matches(path, source, anchor) else Freshness.CHANGED

    def _was_here_alone(self, path: str) -> bool:
        """Tell whether a path was this project's, and not an example or part of a longer one."""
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
        """Find a file by its content, for a move that git has no record of."""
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
    """List the commits that changed the anchored code since it was saved, newest first."""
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


def diff(folder: Folder, verdict: Verdict, since: str) -> str:
    """Show how the code has changed since the commit that the entry was saved against."""
    now = fingerprints.source(folder, verdict.path)
    if now is None or holds_secrets(verdict.path) or len(now) > _MAX_BYTES or b"\0" in now:
        return ""
    then = _as_it_was(folder, verdict, since)
    if then is None:
        return ""
    old, new = (scrub(data.decode("utf-8", "replace")).splitlines() for data in (then, now))
    name = verdict.anchor.symbol.removeprefix(LINES_WITH).rpartition(".")[2]
    shown = _lines_about(name, old, new)
    return "\n".join([f"--- {verdict.path}", *shown]) if shown else ""


def _lines_about(name: str, old: list[str], new: list[str]) -> list[str]:
    """List the lines of the hunks near a name; or of all the hunks, if none is near it."""
    hunks: list[list[str]] = []
    near = []
    for line in list(unified_diff(old, new, n=_CONTEXT, lineterm=""))[2:]:
        if start := re.match(r"@@ \S+ \+(\d+)", line):
            hunks.append([f"@@ line {start[1]}"])
            near.append(name in "\n".join(lines.enclosing(new, int(start[1]) - 1 + _CONTEXT)))
        else:
            hunks[-1].append(plain.shorten(line, 200))
            near[-1] |= name in line and not line.startswith(" ")
    shown = [line for hunk in list(compress(hunks, near)) or hunks for line in hunk]
    if more := len(shown[_MOST_LINES:]):
        shown[_MOST_LINES:] = [f"… and {more} more lines"]
    return shown


def _as_it_was(folder: Folder, verdict: Verdict, since: str) -> bytes | None:
    anchor = verdict.anchor
    paths = list(dict.fromkeys([verdict.path, anchor.path]))
    before_the_save = None
    for commit in git.commits(folder.project, paths, _MAX_COMMITS):
        versions = (git.file_at(folder.project, commit.hash, path) for path in paths)
        data = next(filter(None, versions), None)
        if data and fingerprints.matches(verdict.path, data, anchor):
            return data
        if before_the_save is None and commit.time <= since:
            before_the_save = data
    return before_the_save
