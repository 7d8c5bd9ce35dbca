"""What hooks do for history. A home that cannot be written must not stop their other work."""

from __future__ import annotations

import os

from memloop.disk import home
from memloop.history import History, upkeep
from memloop.history.records import INDEX
from memloop.history.upkeep import Watched
from memloop.hooks.call import Call
from memloop.hosts import transcripts
from memloop.state import UserLog, safe_id

_NOTICE = "Sessions are recorded on this machine; `memloop config history off` stops that."
_SECONDS_FOR_A_BACKLOG = 2


def at_start(call: Call, history: History) -> None:
    try:
        is_caught_up = upkeep.catch_up(history, quickly=True)
        if not is_caught_up or history.past_limit(call.store.setting("history_days")):
            call.start_job("history", wait=_SECONDS_FOR_A_BACKLOG)
            history.look_again()
        elif call.store.uses_history and _is_index_old(history):
            call.start_job("history")
        if session := _watched(call):
            upkeep.watch(history, session)
        is_recorded = call.store.uses_history and call.host.name in transcripts.HOSTS
        if is_recorded and UserLog().first_time("history"):
            call.messages.append(_NOTICE)
    except OSError as error:
        _report(call, error)


def at_prompt(call: Call) -> None:
    try:
        if session := _watched(call):
            upkeep.watch(History(call.folder), session)
    except OSError as error:
        _report(call, error)


def at_end_of_turn(call: Call) -> None:
    try:
        session = _watched(call)
        last_reply = call.text(call.host.last_reply_field)
        if session and upkeep.end_turn(History(call.folder), session, last_reply):
            call.session.note("recorded")
        elif session:
            call.start_job("history")
    except OSError as error:
        _report(call, error)


def _watched(call: Call) -> Watched | None:
    id, transcript = safe_id(call.session.name), call.text("transcript_path")
    is_readable = call.host.name in transcripts.HOSTS and transcript.isprintable()
    if not (id and transcript and is_readable and call.store.uses_history):
        return None
    path = os.path.abspath(os.path.expanduser(transcript))
    return Watched(id, call.host.name, path, call.folder.branch)


def _is_index_old(history: History) -> bool:
    """Tell whether a record has changed since the index did. A prompt never waits to update it."""
    index = history.own(INDEX)
    if not history.names or not os.path.exists(index):
        return bool(history.names)
    return os.path.getmtime(index) < os.path.getmtime(history.place)


def _report(call: Call, error: OSError) -> None:
    place = error.filename or home.path("history")
    call.tell_once("history", f"History is not being kept: {place}: {error.strerror}.")
