"""Tell whether a session belongs to this project, from the directory that it was started in."""

from __future__ import annotations

import os

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.disk.locate import find_folder
from memloop.errors import MemloopError
from memloop.records import Word


class Owner(Word):
    THIS_PROJECT = "this project"
    ANOTHER = "another project"
    UNKNOWN = "unknown"  # the directory is gone, or is in no project


def checkouts(folder: Folder) -> list[str]:
    """The main one and its worktrees, with those that were deleted but that git still lists."""
    found = [folder.root, folder.top]
    if folder.checkout:
        listed = os.path.join(folder.checkout.common_dir, "worktrees")
        for name in fs.listing(listed):
            if link := fs.first_line(os.path.join(listed, name, "gitdir")):
                found.append(os.path.realpath(os.path.join(listed, name, os.path.dirname(link))))
    return found


def owner(folder: Folder, directory: str) -> Owner:
    if not os.path.isabs(directory):
        return Owner.UNKNOWN
    nearest = next(filter(os.path.isdir, fs.upwards(os.path.normpath(directory))), None)
    try:
        there = find_folder(nearest) if nearest else None
    except (MemloopError, OSError):
        return Owner.ANOTHER
    if there and there.root == folder.root:
        return Owner.THIS_PROJECT
    is_inside = any(fs.is_within(directory, top) for top in checkouts(folder))
    if not there or not (there.checkout or there.exists) or there.root == fs.user_home():
        return Owner.THIS_PROJECT if is_inside else Owner.UNKNOWN
    return Owner.ANOTHER
