"""Erase an entry's words from history, and keep them out of the sessions not yet recorded."""

from __future__ import annotations

import json
import os
import time

from memloop.disk import fs, home
from memloop.history.records import History
from memloop.records import TYPE_CHECKING
from memloop.text import dates

if TYPE_CHECKING:
    from memloop.secrets.echoes import Digests

_FOLDER = "purged"
_SECONDS_AFTER = 3600  # the turn that asks for a purge goes on to say what it has purged


def purge(histories: list[History], text: str) -> int:
    """Count the sessions that had the text."""
    from memloop.secrets import echoes

    unwanted = echoes.digests([text], echoes.PURGED_RUN)
    note = {"until": dates.moment(time.time() + _SECONDS_AFTER), "digests": sorted(unwanted)}
    home.make(home.path(_FOLDER))
    fs.replace(home.path(_FOLDER, os.urandom(8).hex()), json.dumps(note).encode())

    def clean(said: str) -> str:
        return echoes.without_echoes(said, unwanted, "purged")

    return sum(len(set(history.rewrite(clean))) for history in histories)


def unwanted_since(moment: str) -> Digests:
    """Return the digests of the words that were purged after something was said."""
    notes = (fs.read_object(home.path(_FOLDER, name)) for name in fs.listing(home.path(_FOLDER)))
    later = (note for note in notes if note.get("until", "") >= moment)
    return {(length, checksum) for note in later for length, checksum in note.get("digests", ())}
