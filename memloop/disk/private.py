"""Private mode keeps its entries in `.private/`, since a pull overwrites an ignored MEMORY.md."""

from __future__ import annotations

import os

from memloop import git
from memloop.disk import fs, templates
from memloop.disk.folder import Folder
from memloop.model import files
from memloop.model.files import MemoryFile


def move_in(folder: Folder, candidates: list[MemoryFile]) -> bool:
    """Move those that git does not track. Returns whether it tracks any.

    Each is one rename, so this can be interrupted, and can run in two processes at once.
    """
    os.makedirs(folder.private, exist_ok=True)
    tracked = set(git.tracked(folder.team))
    for file in candidates:
        if file.name not in tracked:
            _move(folder, file)
    for name in fs.listing(os.path.join(folder.team, "patches")):
        if f"patches/{name}" not in tracked:
            os.renames(
                *(os.path.join(place, "patches", name) for place in (folder.team, folder.local))
            )
    return any(file.name in tracked for file in candidates)


def _move(folder: Folder, file: MemoryFile) -> None:
    source = os.path.join(folder.team, file.name)
    target = folder.location(files.private(file))
    data = fs.read_bytes(source)
    if data is None:
        return
    if file == files.SCHEMA and data == templates.schema_text().encode():
        fs.remove(source)  # so that the team's applies, when one arrives
    elif os.path.islink(source) or (file != files.SCHEMA and os.path.exists(target)):
        earlier = fs.read_bytes(target)
        fs.replace(target, earlier + b"\n" + data if earlier else data)
        fs.remove(source)
    else:
        os.replace(source, target)
