"""Note what must stay out of history: turns with the hooks off, and purged words."""

from __future__ import annotations

import json
import os
import time
from bisect import bisect_left
from contextlib import suppress

from memloop.base import TYPE_CHECKING, Any
from memloop.disk import fs, home
from memloop.history.records import History
from memloop.hosts import transcripts
from memloop.hosts.base import Hook
from memloop.model import Passage, Said
from memloop.state import DAY, Log, safe_id
from memloop.text import dates

_FOLDER = "silenced"
_HOOKS = (Hook.USER_PROMPT_SUBMIT, Hook.STOP)
_DAYS_KEPT = 30  # after which a note goes, once its transcript has
if TYPE_CHECKING:
    from memloop.secrets.echoes import Digests

_PURGED = "purged"
_SECONDS_AFTER = 3600  # the turn that asks for a purge goes on to say what it has purged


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


def was_silenced(id: str) -> bool:
    return os.path.exists(home.path(_FOLDER, safe_id(id)))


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


def purge(histories: list[History], text: str) -> int:
    """Count the sessions that had the text."""
    from memloop.secrets import echoes

    unwanted = echoes.digests([text], echoes.PURGED_RUN)
    note = {"until": dates.moment(time.time() + _SECONDS_AFTER), "digests": sorted(unwanted)}
    home.make(home.path(_PURGED))
    fs.replace(home.path(_PURGED, os.urandom(8).hex()), json.dumps(note).encode())

    def clean(said: str) -> str:
        return echoes.without_echoes(said, unwanted, "purged")

    return sum(len(set(history.rewrite(clean))) for history in histories)


def unwanted_since(moment: str) -> Digests:
    """Return the digests of the words that were purged after something was said."""
    notes = (fs.read_object(home.path(_PURGED, name)) for name in fs.listing(home.path(_PURGED)))
    later = (note for note in notes if note.get("until", "") >= moment)
    return {(length, checksum) for note in later for length, checksum in note.get("digests", ())}
