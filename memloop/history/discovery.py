"""Tell which of the hosts' transcripts belong to this project, and count those not yet recorded."""

from __future__ import annotations

import os
import time
from functools import cache

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.disk.locate import find_folder
from memloop.disk.state import safe_id
from memloop.errors import MemloopError
from memloop.history.records import History
from memloop.hosts import transcripts
from memloop.records import Word


class Owner(Word):
    THIS_PROJECT = "this project"
    ANOTHER = "another project"
    UNKNOWN = "unknown"  # the directory is gone, or is in no project


def checkouts_of(folder: Folder) -> list[str]:
    """List the main checkout and its worktrees, even deleted ones that git still knows of."""
    found = [folder.root, folder.top]
    if folder.checkout:
        listed = os.path.join(folder.checkout.common_dir, "worktrees")
        for name in fs.listing(listed):
            if link := fs.first_line(os.path.join(listed, name, "gitdir")):
                found.append(os.path.realpath(os.path.join(listed, name, os.path.dirname(link))))
    return found


def owner_of(folder: Folder, directory: str) -> Owner:
    if not os.path.isabs(directory):
        return Owner.UNKNOWN
    nearest = next(filter(os.path.isdir, fs.upwards(os.path.normpath(directory))), None)
    try:
        there = find_folder(nearest) if nearest else None
    except (MemloopError, OSError):
        return Owner.ANOTHER
    if there and there.root == folder.root:
        return Owner.THIS_PROJECT
    is_inside = any(fs.is_within(directory, top) for top in checkouts_of(folder))
    if not there or not (there.checkout or there.exists) or there.root == fs.user_home():
        return Owner.THIS_PROJECT if is_inside else Owner.UNKNOWN
    return Owner.ANOTHER


def count_unrecorded(history: History, but: str, seconds: float) -> tuple[int, bool]:
    """Count the sessions not yet recorded, and tell whether there was time to look at all."""
    deadline = time.monotonic() + seconds
    checkouts = checkouts_of(history.folder)
    owner = cache(lambda directory: owner_of(history.folder, directory))
    paths = [
        (h, path) for h in transcripts.HOSTS for path in transcripts.reader_of(h).transcripts()
    ]
    hint = "".join(
        char if char.isalnum() else "-" for char in os.path.basename(history.folder.root)
    )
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
        is_new = id not in (but, "") and id not in history.names and not history.is_forgotten(id)
        is_session = reader.is_understood and not reader.is_subagent
        if is_new and is_session and owner(reader.directory) is Owner.THIS_PROJECT:
            ids.add(id)
    return len(ids), True
