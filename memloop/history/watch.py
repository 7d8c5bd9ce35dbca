"""The sessions that hooks have seen lately, so that what one leaves unrecorded is caught up with.

No hook runs when a turn is interrupted, or when the host is killed.
"""

from __future__ import annotations

import json
import os
import time

from memloop.disk import fs
from memloop.history.shelf import Shelf
from memloop.records import Record, replace

_FOLDER = "watched"
_IDLE_SECONDS = 86400  # after this, the next prompt has it watched again


class Watched(Record):
    id: str
    host: str
    transcript: str
    branch: str = ""  # for a host that does not write it down
    size: int = 0  # of the transcript, when it was last recorded

    def present_size(self) -> int:
        return os.path.getsize(self.transcript) if os.path.isfile(self.transcript) else 0


def start(shelf: Shelf, session: Watched) -> None:
    try:
        os.utime(shelf.path(_FOLDER, session.id))
    except FileNotFoundError:
        note_recorded(shelf, session, 0)


def note_recorded(shelf: Shelf, session: Watched, size: int) -> None:
    shelf.write(
        os.path.join(_FOLDER, session.id), json.dumps(replace(session, size=size).as_dict())
    )


def ids(shelf: Shelf) -> list[str]:
    return [name for name in fs.listing(shelf.path(_FOLDER)) if "." not in name]


def stop(shelf: Shelf, id: str) -> None:
    fs.remove(shelf.path(_FOLDER, id))


def behind(shelf: Shelf) -> list[Watched]:
    """Those whose transcripts have grown, the earliest first. The long idle are dropped."""
    found = []
    for id in ids(shelf):
        path = shelf.path(_FOLDER, id)
        try:
            session = Watched(**json.loads(fs.read_bytes(path) or b""))
            last_seen = os.path.getmtime(path)
            if session.present_size() not in (0, session.size):
                found.append((last_seen, session))
            elif last_seen < time.time() - _IDLE_SECONDS:
                stop(shelf, id)
        except (ValueError, TypeError, OSError):
            continue  # the session's next hook writes it anew
    return [session for _, session in sorted(found, key=lambda pair: pair[0])]
