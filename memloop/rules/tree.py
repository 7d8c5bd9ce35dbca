"""Compare the files that a session has changed with how they were when its turn began."""

from __future__ import annotations

import os
from collections import Counter
from functools import cache
from zlib import crc32

from memloop.disk import fs
from memloop.rules.judge import BASELINE
from memloop.rules.triggers import Cue, Trigger
from memloop.state import Log

_MOST_BYTES = 2**21
_MOST_FILES = 2000


class Tree:
    def __init__(self, log: Log, top: str) -> None:
        self._log = log
        self._top = top
        self._now = cache(_text_of)
        self._committed = cache(self._in_commit)

    def note_baseline(self, triggers: list[Trigger]) -> None:
        """Note the commit, and the lines that uncommitted files have before the session's work."""
        from memloop import git  # a slow import

        self._log.note(BASELINE, git.commit_id(self._top))
        adding = [trigger for trigger in triggers if trigger.cue is Cue.ADDING]
        for name in git.uncommitted_files(self._top)[:_MOST_FILES] if adding else ():
            path = os.path.join(self._top, *name.split("/"))
            for trigger in adding:
                if lines := trigger.lines_in(self._now(path) or ""):
                    self._log.note(f"had {trigger.text} {path}", " ".join(map(_digest, lines)))

    def findings(self, trigger: Trigger, path: str) -> list[str]:
        if trigger.cue is Cue.EDITING:
            return [path] if self._now(path) != self._committed(path) else []
        lines = trigger.lines_in(self._now(path) or "")
        noted = self._log.last(f"had {trigger.text} {path}", since=(BASELINE,)).split()
        if lines and not noted:
            noted = list(map(_digest, trigger.lines_in(self._committed(path) or "")))
        added = Counter(map(_digest, lines)) - Counter(noted)
        return [line for line in dict.fromkeys(lines) if _digest(line) in added]

    def _in_commit(self, path: str) -> str | None:
        from memloop import git

        name = os.path.relpath(path, self._top).replace(os.sep, "/")
        return _decoded(git.file_at(self._top, self._log.last(BASELINE) or "HEAD", name))


def _text_of(path: str) -> str | None:
    if os.path.isfile(path) and os.path.getsize(path) > _MOST_BYTES:
        return fs.signature(path)
    return _decoded(fs.read_bytes(path)) if os.path.isfile(path) else None


def _decoded(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8", "replace").replace("\r\n", "\n")


def _digest(line: str) -> str:
    return f"{crc32(line.encode('utf-8', 'replace')):08x}"
