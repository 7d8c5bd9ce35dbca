"""What has happened in one agent session.

Hooks run side by side, so this is a log that each appends a line to, and never a file that one rewrites.
"""

from __future__ import annotations

import os
import time

from memloop.disk import files
from memloop.disk.folder import Folder

KEEP_SECONDS = 7 * 86400
MAX_SESSIONS = 50
MAX_INSTRUCTIONS = 20


class Session:
    def __init__(self, folder: Folder, name: str) -> None:
        self.name = "".join(char for char in name[:100] if char.isalnum() or char in "-_") or "unnamed"
        self.path = os.path.join(folder.local, "sessions", self.name + ".log")
        self._is_kept = os.path.isdir(folder.local)  # a session alone never creates the folder
        lines = (files.read_bytes(self.path) or b"").decode("utf-8", "replace").split("\n")
        self._events = [event for event in (line.split("\t", 2) for line in lines) if len(event) == 3]

    def note(self, kind: str, value: str = "") -> None:
        event = [kind, str(int(time.time())), value.replace("\n", " ")]
        self._events.append(event)
        if not self._is_kept:
            return
        try:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with open(self.path, "ab") as log:
                log.write("\t".join(event).encode("utf-8", "replace") + b"\n")
        except OSError:
            pass  # on a read-only or full disk, the memory must still be delivered

    def values(self, kind: str, *, since: tuple[str, ...] = (), seconds: int = KEEP_SECONDS) -> list[str]:
        """The values of recent events of one kind, after the last event of any kind in `since`."""
        oldest, found = str(int(time.time()) - seconds), []
        for event in reversed(self._events):
            if event[0] in since or event[1] <= oldest:
                break
            if event[0] == kind:
                found.append(event[2])
        return found[::-1]

    def first_time(self, topic: str) -> bool:
        """True once per session for each topic."""
        if is_new := topic not in self.values("told"):
            self.note("told", topic)
        return is_new

    def instructions(self) -> list[str]:
        return list(dict.fromkeys(reversed(self.values("instruction"))))[:MAX_INSTRUCTIONS][::-1]

    def forget(self, text: str) -> None:
        """Drop the kept instructions that overlap the text."""
        text = text.casefold()
        kept = [
            event
            for event in self._events
            if event[0] != "instruction" or not (event[2].casefold() in text or text in event[2].casefold())
        ]
        if kept != self._events:
            files.replace(self.path, "".join("\t".join(event) + "\n" for event in kept).encode())


def recent(folder: Folder, limit: int = MAX_SESSIONS) -> list[Session]:
    """The most recently active first."""
    return [Session(folder, os.path.basename(path)[:-4]) for _, path in _logs(folder)[:limit]]


def note_write(folder: Folder, checkpoints: list[str]) -> None:
    """Restart the nudge count. A writer that is not told its session restarts that of each recent one."""
    name = os.environ.get("CLAUDE_CODE_SESSION_ID")
    for session in [Session(folder, name)] if name else recent(folder, 5):
        session.note("saved", " ".join(checkpoints))


def prune(folder: Folder) -> None:
    for at, (modified, path) in enumerate(_logs(folder)):
        if at >= MAX_SESSIONS or modified < time.time() - KEEP_SECONDS:
            files.remove(path)


def _logs(folder: Folder) -> list[tuple[float, str]]:
    try:
        with os.scandir(os.path.join(folder.local, "sessions")) as found:
            return sorted(((f.stat().st_mtime, f.path) for f in found if f.name.endswith(".log")), reverse=True)
    except OSError:
        return []
