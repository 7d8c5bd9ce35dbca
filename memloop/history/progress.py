"""Note which messages and sessions `learn` has gone through, and tell when it is due again."""

from __future__ import annotations

from collections.abc import Iterable
from zlib import crc32

from memloop import state
from memloop.disk import fs, home
from memloop.errors import MemloopError
from memloop.history.records import History
from memloop.places.identity import CLONES

_NAME = "learned.log"
_SESSIONS_BEFORE_A_REMINDER = 20
_SECONDS_BETWEEN_REMINDERS = 7 * state.DAY


def done_keys(history: History) -> set[str]:
    """Return the keys of the passages that have been gone through, in any clone."""
    return _noted(history, "learned")


def note_done(history: History, keys: Iterable[str]) -> None:
    """Note that these passages are gone through, and that every session so far was considered."""
    sessions = set(map(_digest, history.names)) - _noted(history, "considered")
    try:
        home.make(history.own())
        log = state.Log(history.own(_NAME), is_kept=True)
    except OSError:
        log = state.ProjectLog(history.folder)
    for each in (log, state.ProjectLog(history.folder)):  # a sandbox allows only the second
        if each.note("learned", " ".join(keys)) and each.note("considered", " ".join(sessions)):
            return
    raise MemloopError(f"cannot write to {history.place}, so the page is not marked as done")


def sessions_to_remind_of(history: History) -> int:
    """Count the sessions that `learn` has not considered, if it is time to say so; or else 0."""
    log = state.ProjectLog(history.folder)
    is_too_soon = log.values("reminded", seconds=_SECONDS_BETWEEN_REMINDERS)
    if is_too_soon or len(history.names) < _SESSIONS_BEFORE_A_REMINDER:
        return 0
    count = len(set(map(_digest, history.names)) - _noted(history, "considered"))
    return count if count >= _SESSIONS_BEFORE_A_REMINDER and log.note("reminded") else 0


def _noted(history: History, kind: str) -> set[str]:
    paths = [history.path(CLONES, clone, _NAME) for clone in fs.listing(history.path(CLONES))]
    logs = [state.ProjectLog(history.folder), *(state.Log(path, is_kept=False) for path in paths)]
    return {word for log in logs for value in log.values(kind) for word in value.split()}


def _digest(id: str) -> str:
    return f"{crc32(id.encode()):08x}"
