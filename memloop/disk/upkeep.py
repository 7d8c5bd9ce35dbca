"""What is seen to before each use of a folder, since git may have changed it in the meantime."""

from __future__ import annotations

from memloop.disk import local, sharing, spare
from memloop.disk.folder import Folder


def prepare(folder: Folder) -> None:
    sharing.keep(folder)
    is_newly_tracked = local.claim(folder)
    spare.set_aside_lost(folder, overwritten=is_newly_tracked)
