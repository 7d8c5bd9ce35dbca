"""What has happened in one agent session.

Hooks run side by side, so this is a log that each appends a line to, and not a file to rewrite.
"""

from __future__ import annotations

import os
import time

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.text import dates

KEEP_SECONDS = 7 * 86400
MAX_SESSIONS = 50
_MOST_WRITTEN = 200
_ID_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


class Session:
    """Each line of its log is a kind of event, a time and a value."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.name = "".join(char for char in name[:100] if char.isalnum() or char in "-_")
        self.path = os.path.join(folder.local, "sessions", f"{self.name or 'unnamed'}.log")
        self._is_kept = os.path.isdir(folder.local)  # a session alone never creates the folder
        log = (fs.read_bytes(self.path) or b"").decode("utf-8", "replace")
        self._events = [line.split("\t", 2) for line in log.split("\n") if line.count("\t") >= 2]

    @property
    def began(self) -> str:
        times = (when for _, when, _ in self._events if when.isdecimal())
        return next((dates.moment(int(when)) for when in times), "")

    def note(self, kind: str, value: str = "") -> None:
        event = [kind, str(int(time.time())), value.replace("\n", " ")]
        self._events.append(event)
        if not self._is_kept:
            return
        try:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with open(self.path, "ab") as log:
                log.write(_line(event))
        except OSError:
            pass  # on a read-only or full disk, the memory must still be delivered

    def values(
        self, kind: str, *, since: tuple[str, ...] = (), seconds: int = KEEP_SECONDS
    ) -> list[str]:
        """The values of recent events of one kind, after the last event of any kind in `since`."""
        too_old = str(int(time.time()) - seconds)
        found = []
        for event_kind, when, value in reversed(self._events):
            if event_kind in since or when <= too_old:
                break
            if event_kind == kind:
                found.append(value)
        return found[::-1]

    def first_time(self, topic: str) -> bool:
        """True once per session for each topic."""
        if topic in self.values("told"):
            return False
        self.note("told", topic)
        return True

    def written(self) -> list[str]:
        """The ids of the entries that it is known to have saved."""
        return " ".join(self.values("wrote")).split()

    def forget(self, text: str) -> None:
        """Drop the user's kept sentences that overlap the text."""
        text = text.casefold()
        kept = []
        for kind, when, value in self._events:
            overlaps = value.casefold() in text or text in value.casefold()
            if not (kind == "instruction" and overlaps):
                kept.append([kind, when, value])
        if kept != self._events:
            fs.replace(self.path, b"".join(map(_line, kept)))


def recent(folder: Folder, limit: int | None = MAX_SESSIONS) -> list[Session]:
    """The most recently active first."""
    paths = [path for _, path in _logs(folder)[:limit]]
    return [Session(folder, os.path.basename(path).removesuffix(".log")) for path in paths]


def current_id() -> str:
    """Of the session whose agent runs this command, if its host says."""
    return next(filter(None, map(os.environ.get, _ID_VARIABLES)), "")


def note_write(folder: Folder, entries: list[str], checkpoints: list[str]) -> None:
    """Restart the nudge count: of the writer's session, or else of each recent one."""
    name = current_id()
    for session in [Session(folder, name)] if name else recent(folder, 5):
        session.note("saved", " ".join(checkpoints))
        if name:
            session.note("wrote", " ".join(entries[-_MOST_WRITTEN:]))


def prune(folder: Folder) -> None:
    for at, (modified, path) in enumerate(_logs(folder)):
        if at >= MAX_SESSIONS or modified < time.time() - KEEP_SECONDS:
            fs.remove(path)


def _line(event: list[str]) -> bytes:
    return "\t".join(event).encode("utf-8", "replace") + b"\n"


def _logs(folder: Folder) -> list[tuple[float, str]]:
    """When each log was last written, and its path; newest first."""
    try:
        with os.scandir(os.path.join(folder.local, "sessions")) as found:
            logs = [(log.stat().st_mtime, log.path) for log in found if log.name.endswith(".log")]
    except OSError:
        return []
    return sorted(logs, reverse=True)
