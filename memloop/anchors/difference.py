"""Show what has changed in the code that a stale entry is about."""

from __future__ import annotations

from difflib import SequenceMatcher

from memloop import git
from memloop.anchors import fingerprints, lines
from memloop.disk.folder import Folder
from memloop.model.anchor import LINES_WITH, Verdict
from memloop.secrets.redact import holds_secrets, scrub
from memloop.text import plain

_MAX_COMMITS = 30
_MAX_BYTES = 500_000
_MOST_LINES = 40


def diff(folder: Folder, verdict: Verdict, since: str) -> str:
    """From the commit that the entry was saved against, or else the last before it was saved."""
    now = fingerprints.source(folder, verdict.path)
    if now is None or holds_secrets(verdict.path) or len(now) > _MAX_BYTES or b"\0" in now:
        return ""
    then = _as_it_was(folder, verdict, since)
    if then is None:
        return ""
    old, new = (scrub(data.decode("utf-8", "replace")).splitlines() for data in (then, now))
    name = verdict.anchor.symbol.removeprefix(LINES_WITH).rpartition(".")[2]
    hunks = _hunks(old, new)
    about = [hunk for hunk, surroundings in hunks if name in surroundings]
    shown = [line for hunk in about or [hunk for hunk, _ in hunks] for line in hunk]
    if len(shown) > _MOST_LINES:
        shown[_MOST_LINES:] = [f"… and {len(shown) - _MOST_LINES} more lines"]
    return (
        "\n".join([f"--- {verdict.path}", *(plain.shorten(s, 200) for s in shown)]) if shown else ""
    )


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


def _hunks(old: list[str], new: list[str]) -> list[tuple[list[str], str]]:
    """Each with the text that says what it is a part of."""
    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(2):
        hunk = [f"@@ line {group[0][3] + 1}"]
        surroundings = []
        for change, old_start, old_end, new_start, new_end in group:
            if change == "equal":
                hunk += [f" {line}" for line in old[old_start:old_end]]
                continue
            edited = [f"-{line}" for line in old[old_start:old_end]]
            edited += [f"+{line}" for line in new[new_start:new_end]]
            hunk += edited
            surroundings += (
                edited + lines.enclosing(old, old_start) + lines.enclosing(new, new_start)
            )
        hunks.append((hunk, "\n".join(surroundings)))
    return hunks
