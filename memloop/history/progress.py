"""Note which messages and sessions `learn` has gone through, and tell when it is due again."""

from collections.abc import Iterable
from contextlib import suppress
from zlib import crc32

from memloop import state
from memloop.base import MemloopError
from memloop.disk import fs, home
from memloop.history.records import History
from memloop.places.identity import CLONES

_NAME = "learned.log"
_SESSIONS_BEFORE_A_REMINDER = 20
_SESSIONS_BETWEEN_REMINDERS = 10


def done_keys(history: History) -> set[str]:
    """Return the keys of the passages that have been gone through, in any clone."""
    return _noted(history, "learned")


def note_page(history: History, page: str) -> None:
    for log in _own_logs(history):
        log.note("page", page)


def last_page(history: History) -> str:
    return next(filter(None, (log.last("page") for log in reversed(_own_logs(history)))), "")


def note_done(history: History, keys: Iterable[str]) -> None:
    """Note that these passages are gone through, and that every session so far was considered."""
    sessions = set(map(_digest, history.names)) - _noted(history, "considered")
    for log in _own_logs(history):
        if log.note("learned", " ".join(keys)) and log.note("considered", " ".join(sessions)):
            return
    raise MemloopError(f"cannot write to {history.place}, so the page is not marked as done")


def _own_logs(history: History) -> list[state.Log]:
    """List this clone's logs. A sandbox lets only the second be written."""
    with suppress(OSError):
        home.make(history.own())
    return [state.Log(history.own(_NAME), is_kept=True), state.ProjectLog(history.folder)]


def sessions_to_remind_of(history: History) -> int:
    """Count the sessions that `learn` has not considered, if it is time to say so; or else 0."""
    if len(history.names) < _SESSIONS_BEFORE_A_REMINDER:
        return 0
    considered = _noted(history, "considered")
    count = len(set(map(_digest, history.names)) - considered)
    topic = f"learn {len(considered)} {count // _SESSIONS_BETWEEN_REMINDERS}"
    is_due = count >= _SESSIONS_BEFORE_A_REMINDER
    return count if is_due and state.ProjectLog(history.folder).first_time(topic) else 0


def _noted(history: History, kind: str) -> set[str]:
    paths = [history.path(CLONES, clone, _NAME) for clone in fs.listing(history.path(CLONES))]
    logs = [state.ProjectLog(history.folder), *(state.Log(path, is_kept=False) for path in paths)]
    return {word for log in logs for value in log.values(kind) for word in value.split()}


def _digest(id: str) -> str:
    return f"{crc32(id.encode()):08x}"
