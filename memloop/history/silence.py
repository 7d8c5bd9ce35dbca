"""Keep out of history the turns in which the hooks were off.

A silenced hook does one thing: it notes how long the session's transcript is. The turns at those
places are left out whenever that transcript, or a fork of it, is read later.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from contextlib import suppress

from memloop.disk import fs, home
from memloop.hosts import transcripts
from memloop.hosts.base import Hook
from memloop.model.past import Passage, Said
from memloop.records import Any
from memloop.state import DAY, Log, safe_id
from memloop.text import dates

_FOLDER = "silenced"
_HOOKS = (Hook.USER_PROMPT_SUBMIT, Hook.STOP)
_DAYS_KEPT = 30  # after which a note goes, once its transcript has


def note(hook: str, host: str, payload: dict[str, Any]) -> None:
    id, transcript = safe_id(str(payload.get("session_id"))), payload.get("transcript_path")
    if hook not in _HOOKS or host not in transcripts.HOSTS or not isinstance(transcript, str):
        return
    path = os.path.abspath(os.path.expanduser(transcript))
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    with suppress(OSError):
        home.make(home.path(_FOLDER))
    log = Log(home.path(_FOLDER, id), is_kept=True)
    log.note("transcript", f"{host} {path}")
    log.note(hook, str(size))


class Silenced:
    """The turns that were silenced, in any session."""

    def __init__(self) -> None:
        self._turns: dict[str, list[list[Passage]]] = {}  # by session

    def turns_since(self, moment: str) -> list[list[Passage]]:
        """List the silenced turns of the sessions that went on until a time, or later."""
        found = []
        for id in fs.listing(home.path(_FOLDER)):
            if dates.moment(os.path.getmtime(home.path(_FOLDER, id)) + DAY) >= moment:
                if id not in self._turns:
                    self._turns[id] = _turns_of(home.path(_FOLDER, id))
                found += self._turns[id]
        return found


def _turns_of(path: str) -> list[list[Passage]]:
    log = Log(path, is_kept=False)
    host, _, transcript = log.last("transcript").partition(" ")
    if host not in transcripts.HOSTS or not os.path.isfile(transcript):
        if log.began < dates.days_from_now(-_DAYS_KEPT):
            fs.remove(path)
        return []
    reader = transcripts.reader_of(host)(transcript)
    reader.read()
    turns: list[list[Passage]] = []
    for passage in reader.passages:
        if passage.kind is Said.PROMPT or not turns:
            turns.append([])
        turns[-1].append(passage)
    starts = [reader.places[turn[0].key] for turn in turns]
    # A prompt is written after its hook has run, and a Stop follows its turn.
    begun = [bisect_left(starts, int(size)) for size in log.values(Hook.USER_PROMPT_SUBMIT)]
    ended = [bisect_left(starts, int(size)) - 1 for size in log.values(Hook.STOP)]
    silenced = {*begun, *ended}
    for first in begun:  # a person can type more while the model works
        silenced.update(range(first, min((last for last in ended if last >= first), default=first)))
    return [turn for number, turn in enumerate(turns) if number in silenced]
