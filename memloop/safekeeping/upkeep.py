"""What is seen to before each use of a folder, since git may have changed it in the meantime."""

from __future__ import annotations

import os
import shlex

from memloop.disk import fs
from memloop.places.folder import Folder
from memloop.places.locate import user_folder
from memloop.safekeeping import local, sharing, spare
from memloop.text import plain


def prepare(folder: Folder) -> None:
    sharing.keep(folder)
    local.claim(folder)
    spare.keep(folder)


def files_to_bring_back(folder: Folder, memories: list[Folder]) -> list[str]:
    """Say which of the memories' files were lost, and which of this one's have a sync copy."""
    copies = [
        f"{plain.inline(os.path.basename(path), 120)} is a sync tool's copy of {file}, and is not "
        f"read; `memloop import {plain.inline(shlex.quote(path), 400)}"
        f"{' --user' if memory.is_user else ''}` merges it, and then you can delete it"
        for memory in (folder, user_folder(folder.start))
        for file, path in memory.sync_copies()
    ]
    return [*map(spare.advice, find_losses(memories)), *dict.fromkeys(copies)]


def find_losses(memories: list[Folder]) -> list[Folder]:
    """List those of the memories that have lost a file of which there is a spare copy."""
    for memory in memories:
        if os.path.isdir(memory.local) and fs.is_writable(memory.local):
            local.claim(memory)
        spare.keep(memory)
    return [memory for memory in memories if spare.lost(memory)]
