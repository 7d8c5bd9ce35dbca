"""Private mode keeps its entries in `.private/`, since a pull overwrites an ignored MEMORY.md."""

from __future__ import annotations

import os

from memloop import git
from memloop.disk import fs, templates
from memloop.disk.folder import Folder
from memloop.model import files
from memloop.model.files import MemoryFile


def move_in(folder: Folder, candidates: list[MemoryFile]) -> bool:
    """Move those that git does not track. Return whether it tracks any.

    Each is one rename, so this can be interrupted, and can run in two processes at once.
    """
    os.makedirs(folder.private, exist_ok=True)
    tracked = set(git.tracked(folder.team))
    patches = [f"patches/{name}" for name in fs.real_listing(os.path.join(folder.team, "patches"))]
    for file in [*candidates, *map(files.named, patches)]:
        if file.name not in tracked:
            _move(folder, file)
    return any(file.name in tracked for file in candidates)


def _move(folder: Folder, file: MemoryFile) -> None:
    source = os.path.join(folder.team, file.name)
    target = folder.path(files.private(file))
    data = fs.read_bytes(source)
    if data is None:
        return
    is_joined = file.name.endswith(".md") and os.path.exists(target)
    if file == files.SCHEMA and data == templates.schema_text().encode():
        fs.remove(source)  # so that the team's applies, when one arrives
    elif is_joined or os.path.islink(source):
        earlier = fs.read_bytes(target)
        fs.replace(target, earlier + b"\n" + data if earlier else data)
        fs.remove(source)
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.replace(source, target)
