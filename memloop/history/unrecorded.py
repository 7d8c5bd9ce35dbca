"""Count this project's past sessions that history does not have."""

from __future__ import annotations

import os
import time
from functools import cache

from memloop.history import ownership
from memloop.history.shelf import Shelf, safe_id
from memloop.hosts import transcripts


def count(shelf: Shelf, but: str, seconds: float) -> tuple[int, bool]:
    """How many, and whether there was time to look at every transcript."""
    deadline = time.monotonic() + seconds
    checkouts = ownership.checkouts(shelf.folder)
    owner = cache(lambda directory: ownership.owner(shelf.folder, directory))
    paths = [
        (h, path) for h in transcripts.HOSTS for path in transcripts.reader_of(h).transcripts()
    ]
    hint = "".join(char if char.isalnum() else "-" for char in os.path.basename(shelf.folder.root))
    ids: set[str] = set()
    for host, path in sorted(paths, key=lambda found: hint not in found[1]):
        if time.monotonic() > deadline:
            return len(ids), False
        reader = transcripts.reader_of(host)(path)
        try:
            reader.peek(checkouts)
        except OSError:
            continue
        id = safe_id(reader.id)
        is_new = id not in (but, "") and id not in shelf.names and not shelf.is_forgotten(id)
        is_session = reader.is_understood and not reader.is_subagent
        if is_new and is_session and owner(reader.directory) is ownership.Owner.THIS_PROJECT:
            ids.add(id)
    return len(ids), True
