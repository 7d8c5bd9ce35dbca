"""Keep history current: record the sessions that hooks have seen, and erase the old ones.

No hook runs when a turn is interrupted or the host is killed, so each session is watched, and
whatever its transcript has gained is recorded at the next chance.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import AbstractContextManager, closing, nullcontext

from memloop.base import MemloopError, Progress, Record, replace
from memloop.disk import fs
from memloop.history.records import INDEX, History
from memloop.index.database import Connection
from memloop.places import Folder
from memloop.settings import Settings
from memloop.state import safe_id

_WATCHED = "watched"
_IDLE_SECONDS = 86400  # after this, the next prompt has it watched again


_BYTES_FOR_A_HOOK = 8 * 2**20
_CHARS_FOR_A_HOOK = 300_000  # of what is kept, all of which is redacted


class Watched(Record):
    id: str
    host: str
    transcript: str
    branch: str = ""  # for a host that does not write it down
    size: int = 0  # of the transcript, when it was last recorded

    def present_size(self) -> int:
        return os.path.getsize(self.transcript) if os.path.isfile(self.transcript) else 0


def watch(history: History, session: Watched) -> None:
    try:
        os.utime(history.own(_WATCHED, session.id))
    except FileNotFoundError:
        _note_recorded(history, session, 0)


def _note_recorded(history: History, session: Watched, size: int) -> None:
    history.write(
        history.own(_WATCHED, session.id), json.dumps(replace(session, size=size).as_dict())
    )


def watched_ids(history: History) -> list[str]:
    return [name for name in fs.listing(history.own(_WATCHED)) if "." not in name]


def stop_watching(history: History, id: str) -> None:
    fs.remove(history.own(_WATCHED, id))


def _grown(history: History) -> list[Watched]:
    """List the sessions whose transcripts have grown, earliest first, and drop the long idle."""
    found = []
    for id in watched_ids(history):
        path = history.own(_WATCHED, id)
        try:
            session = Watched(**json.loads(fs.read_bytes(path) or b""))
            last_seen = os.path.getmtime(path)
            if session.present_size() not in (0, session.size):
                found.append((last_seen, session))
            elif last_seen < time.time() - _IDLE_SECONDS:
                stop_watching(history, id)
        except (ValueError, TypeError, OSError):
            continue  # the session's next hook writes it anew
    return [session for _, session in sorted(found, key=lambda pair: pair[0])]


def current(folder: Folder) -> History:
    """Return the history, up to date as far as it can be written. In a sandbox it cannot."""
    history = History(folder)
    try:
        catch_up(history)
        days = Settings(folder)["history_days"]
        if expired := history.past_limit(days):
            history.remove_past_limit(days)
            erase_traces(history, expired)
    except OSError:
        pass
    return history


def erase_traces(history: History, ids: list[str]) -> None:
    """Erase sessions whose records are gone from every other place that has their words."""
    from memloop.store import traces

    traces.erase(history.folder, traces.Unwanted(sessions=tuple(ids)))
    for name in fs.files_below(history.place):
        if name.endswith(fs.TEMP_SUFFIX):  # left by a writer that was killed
            fs.remove(history.path(name))
    history.discard_indexes()


def index_of(history: History, progress: Progress | None = None) -> closing[Connection]:
    from memloop.history import index  # no hook needs this

    files = {id: history.path(name) for id, name in history.names.items()}
    return closing(index.connect(history.own(INDEX), files, history.load, progress))


def catch_up(history: History, *, quickly: bool = False) -> bool:
    """Tell whether it is done. With `quickly`, a large backlog is left."""
    behind = _grown(history)
    if not behind or not Settings(history.folder)["history"]:
        return True
    room = _BYTES_FOR_A_HOOK
    for session in behind:
        room -= session.present_size() - session.size
        if (quickly and room < 0) or not _record(history, session, quickly=quickly):
            return False
    return True


def end_turn(history: History, session: Watched, last_reply: str) -> bool:
    """Record the turn that has just ended. Whether it is done; a very long one is left."""
    size = session.present_size()
    if not size:  # the host keeps no transcript of this session
        return True
    old = history.front_matter(session.id) if session.id in history.names else None
    is_short = size - (old.offset if old else 0) <= _BYTES_FOR_A_HOOK
    if is_short and _record(history, session, quickly=True, last_reply=last_reply):
        return True
    watch(history, session)
    return False


def _record(
    history: History, session: Watched, *, quickly: bool, last_reply: str | None = None
) -> bool:
    """Record a session, and tell whether there was time. A last reply comes as its turn ends."""
    from memloop.history import edits, recorder  # this loads the redactor

    size = session.present_size()
    days = Settings(history.folder)["history_days"]
    was_left_so = edits.by_the_clock if last_reply is None else edits.just_now
    source = recorder.Source(
        session.id, session.host, session.transcript, session.branch, last_reply
    )
    most_chars = _CHARS_FOR_A_HOOK if quickly else None
    outcome = recorder.Recorder(history, days, was_left_so).record(source, most_chars)
    if outcome is recorder.Outcome.PUT_OFF:
        return False
    _note_recorded(history, session, size)
    return True


def index_as_it_is(history: History) -> AbstractContextManager[Connection | None]:
    """Open the index for a hook, which neither updates it nor waits for it. There may be none."""
    from memloop.history import index

    db = index.as_it_is(history.own(INDEX))
    return closing(db) if db else nullcontext()


def refresh_index(folder: Folder) -> None:
    history = current(folder)
    with index_of(history):
        if os.path.exists(history.own(INDEX)):
            os.utime(history.own(INDEX))  # even if nothing had changed, it is now known to be fresh


def resolve_id(typed: str, ids: set[str]) -> str:
    """Find a session's id from any unique prefix of it."""
    wanted = safe_id(typed)
    found = [wanted] if wanted in ids else [id for id in ids if wanted and id.startswith(wanted)]
    if not found:
        raise MemloopError(
            f"no session {typed[:60]!r} in this project; `memloop history` lists them"
        )
    if len(found) > 1:
        raise MemloopError(f"{len(found)} sessions start with {wanted!r}; give more of the id")
    return found[0]
