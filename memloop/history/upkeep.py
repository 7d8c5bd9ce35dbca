"""Keep history current: record watched sessions, and erase those that are past the age limit."""

from __future__ import annotations

import os

from memloop.disk import fs, settings
from memloop.disk.folder import Folder
from memloop.errors import Progress
from memloop.history import watch
from memloop.history.shelf import Shelf
from memloop.history.watch import Watched
from memloop.index.database import Connection

INDEX = "index.db"
_NOT_UNDERSTOOD = "not-understood"
_BYTES_FOR_A_HOOK = 8 * 2**20
_CHARS_FOR_A_HOOK = 300_000  # of what is kept, all of which is redacted


def current(folder: Folder) -> Shelf:
    """The shelf, up to date as far as it can be written. In a sandbox it cannot."""
    shelf = Shelf(folder)
    try:
        catch_up(shelf)
        days = settings.setting(folder, "history_days")
        if expired := shelf.past_limit(days):
            shelf.remove_past_limit(days)
            erase_traces(shelf, expired)
    except OSError:
        pass
    return shelf


def erase_traces(shelf: Shelf, ids: list[str]) -> None:
    """Erase sessions whose records are gone from every other place that has their words."""
    from memloop.disk import traces  # no hook gets this far
    from memloop.index import database

    traces.erase(shelf.folder, traces.Unwanted(sessions=tuple(ids)))
    for name in fs.listing(shelf.place):
        if name.endswith(fs.TEMP_SUFFIX):  # left by a writer that was killed
            fs.remove(shelf.path(name))
    if not shelf.names:
        database.discard(shelf.path(INDEX))
    elif os.path.exists(shelf.path(INDEX)):
        open_index(shelf).close()


def open_index(shelf: Shelf, progress: Progress | None = None) -> Connection:
    from memloop.index import past  # no hook needs this

    files = {id: shelf.path(name) for id, name in shelf.names.items()}
    return past.connect(shelf.path(INDEX), files, shelf.load, progress)


def catch_up(shelf: Shelf, *, quickly: bool = False) -> bool:
    """Whether it is done. With `quickly`, a large backlog is left."""
    behind = watch.behind(shelf)
    if not behind or not settings.setting(shelf.folder, "history"):
        return True
    room = _BYTES_FOR_A_HOOK
    for session in behind:
        room -= session.present_size() - session.size
        if (quickly and room < 0) or not _record(shelf, session, quickly=quickly):
            return False
    return True


def end_turn(shelf: Shelf, session: Watched, last_reply: str) -> bool:
    """Record the turn that has just ended. Whether it is done; a very long one is left."""
    size = session.present_size()
    if not size:  # the host keeps no transcript of this session
        return True
    old = shelf.front_matter(session.id) if session.id in shelf.names else None
    is_short = size - (old.offset if old else 0) <= _BYTES_FOR_A_HOOK
    if is_short and _record(shelf, session, quickly=True, last_reply=last_reply):
        return True
    watch.start(shelf, session)
    return False


def note_format(shelf: Shelf, host: str, transcript: str, *, is_understood: bool) -> None:
    name = os.path.join(_NOT_UNDERSTOOD, host)
    if is_understood:
        fs.remove(shelf.path(name))
    else:
        shelf.write(name, transcript)


def not_understood(shelf: Shelf) -> dict[str, str]:
    """Each host whose latest transcript meant nothing to its reader, with that transcript."""
    hosts = fs.listing(shelf.path(_NOT_UNDERSTOOD))
    return {host: fs.first_line(shelf.path(_NOT_UNDERSTOOD, host)) for host in hosts}


def _record(
    shelf: Shelf, session: Watched, *, quickly: bool, last_reply: str | None = None
) -> bool:
    """Record a session, and tell whether there was time. A last reply comes as its turn ends."""
    from memloop.history import edited_files, record  # these load the redactor

    size = session.present_size()
    recorder = record.Recorder(
        shelf,
        settings.setting(shelf.folder, "history_days"),
        edited_files.by_the_clock if last_reply is None else edited_files.just_now,
    )
    source = record.Source(
        session.id, session.host, session.transcript, session.branch, last_reply or ""
    )
    outcome = recorder.record(source, _CHARS_FOR_A_HOOK if quickly else None)
    if outcome is record.Outcome.PUT_OFF:
        return False
    watch.note_recorded(shelf, session, size)
    if last_reply is not None:
        is_understood = outcome is not record.Outcome.NOT_UNDERSTOOD
        note_format(shelf, session.host, session.transcript, is_understood=is_understood)
    return True
