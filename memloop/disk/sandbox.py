"""Find where a write may go when a host's sandbox has made most of the disk read-only.

Claude Code's allows the directory that the session is in, and a worktree's shared `.git`.
"""

from __future__ import annotations

import errno
import os

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.disk.locate import folder_of

ADVICE = (
    "If a sandbox is on, its setting sandbox.filesystem.allowWrite must list that folder; "
    "the user can run `memloop setup sandbox`, outside it, to add that"
)


def may_explain(error: OSError) -> bool:
    return error.errno in (errno.EROFS, errno.EPERM)


def confines_to_worktree(folder: Folder) -> bool:
    """Whether what belongs in the main checkout has to be held in `.git` for now."""
    if not folder.worktree or not folder.held or fs.is_writable(folder.personal):
        return False
    return fs.is_writable(folder.held)


def nested_in_reach(folder: Folder) -> Folder | None:
    """If only a subfolder can be written, a memory for that."""
    if folder.is_chosen or not folder.checkout or folder.is_private:
        return None
    if (
        fs.is_writable(folder.project)
        or fs.is_writable(folder.team)
        or confines_to_worktree(folder)
    ):
        return None
    below = [place for place in fs.upwards(folder.start) if fs.is_within(place, folder.project)]
    top = next((place for place in reversed(below) if os.access(place, os.W_OK)), None)
    return folder_of(top, folder.checkout, folder.start) if top else None
