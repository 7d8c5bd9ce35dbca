"""What memloop notes for itself: what happened in a session, in a project, and for a user.

Hooks run side by side, so each is a log that they append lines to, and not a file to rewrite.
A line has the kind of event, its time and a value. Where nothing can be written, nothing is noted.
"""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable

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


def _lines(rows: Iterable[list[str]]) -> bytes:
    return "".join("\t".join(row) + "\n" for row in rows).encode("utf-8", "replace")


def _row(kind: str, value: str) -> list[str]:
    return [kind, str(int(time.time())), value.replace("\n", " ")]


class Log:
    """`is_kept` is False where noting would create a folder. A log with no path is in memory."""

    def __init__(self, path: str, *, is_kept: bool) -> None:
        self.path = path
        self._is_kept = is_kept
        lines = (fs.read_bytes(path) or b"").decode("utf-8", "replace").split("\n")
        rows = (line.split("\t", 2) for line in lines)
        self._rows = [row for row in rows if len(row) == 3 and row[1].isdecimal()]

    def note(self, kind: str, value: str = "") -> bool:
        """Add an event, and tell whether it will outlast this process."""
        return self._add(kind, [value])

    def values(self, kind: str, *, since: tuple[str, ...] = (), seconds: int = 0) -> list[str]:
        """List the values of one kind of event, after the last event of any kind in `since`.

        With `seconds`, only the events that are that recent count.
        """
        found = []
        for row_kind, when, value in reversed(self._rows):
            if row_kind in since:
                break
            if row_kind == kind and (not seconds or int(when) >= time.time() - seconds):
                found.append(value)
        return found[::-1]

    def last(self, kind: str, *, since: tuple[str, ...] = ()) -> str:
        return "".join(self.values(kind, since=since)[-1:])

    @property
    def began(self) -> str:
        return dates.moment(int(self._rows[0][1])) if self._rows else ""

    def has_told(self, topic: str) -> bool:
        return topic in self.values(_TOLD)

    def first_time(self, topic: str) -> bool:
        """Return True once for each topic. This is how anything is said only once."""
        return not self.has_told(topic) and self.note(_TOLD, topic)

    def _add(self, kind: str, values: Iterable[str]) -> bool:
        rows = [_row(kind, value) for value in values]
        self._rows += rows
        if not self._is_kept:
            return not self.path
        try:
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            with open(self.path, "ab") as log:
                log.write(_lines(rows))
        except OSError:
            return False  # on a read-only or full disk, the memory must still be delivered
        return True

    def _of_kind(self, *kinds: str) -> list[list[str]]:
        return [row for row in self._rows if row[0] in kinds]

    def _drop(self, unwanted: Iterable[list[str]]) -> None:
        dropped = set(map(tuple, unwanted))
        if dropped and self._is_kept:
            self._rows = [row for row in self._rows if tuple(row) not in dropped]
            fs.replace(self.path, _lines(self._rows))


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

    def note_lines(self, lines: dict[str, str]) -> None:
        known = self.given()
        self._add("gave", (f"{id} {line}" for id, line in lines.items() if known.get(id) != line))

    def given(self) -> dict[str, str]:
        """Map each entry that it was given to the words that it last got."""
        return {id: line for id, _, line in (v.partition(" ") for v in self.values("gave"))}

    def written(self, *, since: tuple[str, ...] = (), seconds: int = 0) -> list[str]:
        """List the ids of the entries that it is known to have saved."""
        return " ".join(self.values("wrote", since=since, seconds=seconds)).split()

    def forget(self, text: str, id: str = "") -> None:
        """Drop the kept sentences and entries' lines that repeat the text; with no text, all."""
        from memloop.secrets import echoes

        unwanted = echoes.digests([text], echoes.PURGED_RUN)

        def repeats(sentence: str) -> bool:
            is_part = sentence.casefold() in text.casefold() or sentence.startswith(f"{id} ")
            return is_part or echoes.without_echoes(sentence, unwanted, "") != sentence

        kept = self._of_kind("instruction", "gave")
        self._drop(row for row in kept if not text or repeats(row[2]))


class ProjectLog(Log):
    """What has happened in one memory on this machine, whatever the session."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(os.path.join(folder.local, _NAME), is_kept=os.path.isdir(folder.local))

    def note_use(self, ids: Iterable[str]) -> None:
        """Note that entries were recalled, shown or confirmed. Being given one does not count."""
        if self._add("used", ids) and len(uses := self._of_kind("used")) > _MOST_USES:
            self._drop(uses[: _MOST_USES // 2])

    def used_lately(self) -> list[str]:
        """List the ids of entries: those used on most days first, then the latest."""
        days: dict[str, set[int]] = {}
        for _, when, value in reversed(self._of_kind("used")):
            if int(when) >= time.time() - _USE_DAYS * DAY:
                days.setdefault(value.rpartition(" ")[2], set()).add(int(when) // DAY)
        return sorted(days, key=lambda id: -len(days[id]))

    def use_counts(self) -> Counter[str]:
        return Counter(value.rpartition(" ")[2] for value in self.values("used"))


class UserLog(Log):
    """What has happened for this user, whatever the project."""

    def __init__(self) -> None:
        super().__init__(home.path(_NAME), is_kept=True)


def note_given(folder: Folder, ids: list[str]) -> None:
    """Count that entries were given to a model. A long log is replaced by its totals."""
    path = os.path.join(folder.local, _GIVEN)
    try:
        with open(path, "ab") as log:
            log.write(_lines([_row("given", " ".join(ids))]))
            size = log.tell()
        if size > _MOST_BYTES_GIVEN:
            totals = " ".join(f"{id}*{n}" for id, n in times_given(folder).most_common(_MOST_USES))
            fs.replace(path, _lines([_row("given", totals)]))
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
