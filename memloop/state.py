"""What memloop notes for itself: what happened in a session, in a project, and for a user.

Hooks run side by side, so each is a log that they append lines to, and not a file to rewrite.
A line has the kind of event, its time and a value. Where nothing can be written, nothing is noted.
"""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable

from memloop.base import Record, Word
from memloop.disk import fs, home
from memloop.places import Folder
from memloop.text import dates

DAY = 86400  # seconds
# Events of a session that several modules go by.
EDITED = "edited"  # with a file's absolute path
TURN = "turn began"  # with the exact time
_NAME = "state.log"
_GIVEN = "given.log"  # apart from the rest, as it grows quickly and no hook reads it
_MOST_BYTES_GIVEN = 200_000
_TOLD = "told"
_SESSION_DAYS = 7
_MOST_SESSIONS = 50
_MOST_WRITTEN = 200
_ID_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")
_USE_DAYS = 60
_MOST_USES = 3000


class Event(Record):
    kind: str
    time: int
    value: str

    @property
    def line(self) -> bytes:
        return f"{self.kind}\t{self.time}\t{self.value}\n".encode("utf-8", "replace")


class Log:
    """`is_kept` is False where noting would create a folder. A log with no path is in memory."""

    def __init__(self, path: str, *, is_kept: bool) -> None:
        self.path = path
        self._is_kept = is_kept
        lines = (fs.read_bytes(path) or b"").decode("utf-8", "replace").split("\n")
        self._rows = [line.split("\t", 2) for line in lines if line.count("\t") >= 2]

    def note(self, kind: str, value: str = "") -> bool:
        """Add an event, and tell whether it will outlast this process."""
        return self._add([Event(kind, int(time.time()), value.replace("\n", " "))])

    def events(self, kind: str, *, since: tuple[str, ...] = ()) -> list[Event]:
        """List the events of one kind that came after the last event of any kind in `since`."""
        found = []
        for row_kind, when, value in reversed(self._rows):
            if row_kind in since:
                break
            if row_kind == kind and when.isdecimal():
                found.append(Event(kind, int(when), value))
        return found[::-1]

    def values(self, kind: str, *, since: tuple[str, ...] = (), seconds: int = 0) -> list[str]:
        """List the values of those events; with `seconds`, only of the ones that recent."""
        oldest = time.time() - seconds if seconds else 0
        return [event.value for event in self.events(kind, since=since) if event.time >= oldest]

    def last(self, kind: str, *, since: tuple[str, ...] = ()) -> str:
        return "".join(self.values(kind, since=since)[-1:])

    @property
    def began(self) -> str:
        times = (when for _, when, _ in self._rows if when.isdecimal())
        return next((dates.moment(int(when)) for when in times), "")

    def has_told(self, topic: str) -> bool:
        return topic in self.values(_TOLD)

    def first_time(self, topic: str) -> bool:
        """Return True once for each topic. This is how anything is said only once."""
        return not self.has_told(topic) and self.note(_TOLD, topic)

    def _add(self, events: list[Event]) -> bool:
        self._rows += [[event.kind, str(event.time), event.value] for event in events]
        if not self._is_kept:
            return not self.path
        try:
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            with open(self.path, "ab") as log:
                log.write(b"".join(event.line for event in events))
        except OSError:
            return False  # on a read-only or full disk, the memory must still be delivered
        return True

    def _drop(self, unwanted: Iterable[Event]) -> None:
        dropped = {(event.kind, str(event.time), event.value) for event in unwanted}
        if dropped and self._is_kept:
            self._rows = [row for row in self._rows if tuple(row) not in dropped]
            lines = "".join("\t".join(row) + "\n" for row in self._rows)
            fs.replace(self.path, lines.encode("utf-8", "replace"))


class Session(Log):
    """What has happened in one agent session."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.name = safe_id(name)
        path = os.path.join(folder.local, "sessions", f"{self.name or 'unnamed'}.log")
        super().__init__(path, is_kept=os.path.isdir(folder.local))

    def first_time(self, topic: str) -> bool:
        """Return True once for each topic; or each time, if that cannot be noted."""
        is_first = not self.has_told(topic)
        super().first_time(topic)
        return is_first

    def added(self) -> dict[str, dict[str, int]]:
        """Count what memloop added to its context: the times and the characters, by kind."""
        added: dict[str, dict[str, int]] = {}
        for value in self.values("added"):
            kind, _, size = value.partition(" ")
            tally = added.setdefault(kind, {"times": 0, "chars": 0})
            tally["times"] += 1
            tally["chars"] += int(size) if size.isdecimal() else 0
        return added

    def note_lines(self, lines: dict[str, str]) -> None:
        self._add([Event("gave", int(time.time()), f"{id} {line}") for id, line in lines.items()])

    def given(self) -> dict[str, str]:
        """Map each entry that it was given to the words that it last got."""
        return {id: line for id, _, line in (v.partition(" ") for v in self.values("gave"))}

    def written(self) -> list[str]:
        """List the ids of the entries that it is known to have saved."""
        return " ".join(self.values("wrote")).split()

    def forget(self, text: str, id: str = "") -> None:
        """Drop the kept sentences and entries' lines that repeat the text; with no text, all."""
        from memloop.secrets import echoes

        unwanted = echoes.digests([text], echoes.PURGED_RUN)

        def repeats(sentence: str) -> bool:
            is_part = sentence.casefold() in text.casefold()
            return is_part or echoes.without_echoes(sentence, unwanted, "") != sentence

        kept = [*self.events("instruction"), *self.events("gave")]
        self._drop(e for e in kept if not text or repeats(e.value) or e.value.startswith(f"{id} "))


class Use(Word):
    """How the user has used an entry. Being given one unasked does not count."""

    RECALLED = "recalled"
    SHOWN = "shown"
    CONFIRMED = "confirmed"


class ProjectLog(Log):
    """What has happened in one memory on this machine, whatever the session."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(os.path.join(folder.local, _NAME), is_kept=os.path.isdir(folder.local))

    def note_use(self, use: Use, ids: Iterable[str]) -> None:
        is_noted = self._add([Event("used", int(time.time()), f"{use} {id}") for id in ids])
        if is_noted and len(uses := self.events("used")) > _MOST_USES:
            self._drop(uses[: _MOST_USES // 2])

    def used_lately(self) -> dict[str, str]:
        """Return each entry's last use, by id: those used on most days first, then the latest."""
        days: dict[str, set[int]] = {}
        last_use: dict[str, str] = {}
        for event in reversed(self.events("used")):
            if event.time >= time.time() - _USE_DAYS * DAY:
                use, _, id = event.value.partition(" ")
                days.setdefault(id, set()).add(event.time // DAY)
                last_use.setdefault(id, use)
        return {id: last_use[id] for id in sorted(last_use, key=lambda id: -len(days[id]))}

    def use_counts(self) -> Counter[str]:
        return Counter(value.partition(" ")[2] for value in self.values("used"))


class UserLog(Log):
    """What has happened for this user, whatever the project."""

    def __init__(self) -> None:
        super().__init__(home.path(_NAME), is_kept=True)


def note_given(folder: Folder, ids: list[str]) -> None:
    """Count that entries were given to a model. A long log is replaced by its totals."""
    path = os.path.join(folder.local, _GIVEN)
    try:
        with open(path, "ab") as log:
            log.write(Event("given", int(time.time()), " ".join(ids)).line)
            size = log.tell()
        if size > _MOST_BYTES_GIVEN:
            totals = " ".join(f"{id}*{n}" for id, n in times_given(folder).most_common(_MOST_USES))
            fs.replace(path, Event("given", int(time.time()), totals).line)
    except OSError:
        pass


def times_given(folder: Folder) -> Counter[str]:
    counts: Counter[str] = Counter()
    log = Log(os.path.join(folder.local, _GIVEN), is_kept=False)
    for word in " ".join(log.values("given")).split():
        id, _, times = word.partition("*")
        counts[id] += int(times) if times.isdecimal() else 1
    return counts


def safe_id(id: str) -> str:
    """Make a host's id for a session fit for a file's name."""
    return "".join(char for char in id[:100] if char.isalnum() or char in "-_")


def current_session_id() -> str:
    """Return the id of the session whose agent runs this command, if its host says."""
    return next(filter(None, map(os.environ.get, _ID_VARIABLES)), "")


def recent_sessions(folder: Folder, limit: int | None = _MOST_SESSIONS) -> list[Session]:
    """List the sessions, the most recently active first."""
    paths = [path for _, path in _session_logs(folder)[:limit]]
    return [Session(folder, os.path.basename(path).removesuffix(".log")) for path in paths]


def note_write(folder: Folder, entries: list[str], checkpoints: list[str]) -> None:
    """Restart the nudge count of the writer's session, or else of each recent one."""
    name = current_session_id()
    for session in [Session(folder, name)] if name else recent_sessions(folder, 5):
        session.note("saved", " ".join(checkpoints))
        if name:
            session.note("wrote", " ".join(entries[-_MOST_WRITTEN:]))


def prune_sessions(folder: Folder) -> None:
    for at, (modified, path) in enumerate(_session_logs(folder)):
        if at >= _MOST_SESSIONS or modified < time.time() - _SESSION_DAYS * DAY:
            fs.remove(path)


def _session_logs(folder: Folder) -> list[tuple[float, str]]:
    """List when each log was last written, and its path; newest first."""
    try:
        with os.scandir(os.path.join(folder.local, "sessions")) as found:
            logs = [(log.stat().st_mtime, log.path) for log in found if log.name.endswith(".log")]
    except OSError:
        return []
    return sorted(logs, reverse=True)
