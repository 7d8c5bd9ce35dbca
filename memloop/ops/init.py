from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from memloop import git
from memloop.disk import fs, sharing, templates
from memloop.disk.folder import Folder
from memloop.disk.locate import folder_of
from memloop.disk.sharing import Sharing
from memloop.errors import MemloopError
from memloop.model import files, layers
from memloop.model.files import FileRole, MemoryFile
from memloop.store import commit, create
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import Write, writing


def init(
    store: Store, *, schema: str = "", private: bool | None = None, here: bool = False
) -> dict[str, Any]:
    """Create the memory, keeping any files there. `private` keeps saves out of git, or not.

    `here` makes one for this directory, as for a package, even if there is one further up.
    """
    folder = store.folder
    if here and not folder.is_chosen:
        store.require_everything("make another memory")
        store.move_to(folder := folder_of(folder.start, folder.checkout, folder.start))
    if schema:
        templates.schema_text(schema)  # an unknown name is refused before anything is made
    if schema or private is not None:
        store.require_everything("change how the memory is set up")
    with commit.lock(folder):
        if schema and sharing.state(folder) is not Sharing.UNUSED and folder.read(files.SCHEMA):
            raise MemloopError(
                f"this memory is in use and has its own schema; edit {files.SCHEMA} instead"
            )
        if private:
            _make_private(folder)
        created = create.fill(folder, schema)
    if private is False and sharing.state(folder) is Sharing.PRIVATE:
        _make_shared(store)
    notes = []
    if private and git.tracked(folder.team):
        notes.append(
            "The team's files, which git tracks, are still read; nothing is added to them."
        )
    return {
        "folder": folder.team,
        "created": [file.name for file in created],
        "sharing": str(sharing.state(folder)),
        "notes": notes,
    }


def _make_private(folder: Folder) -> None:
    os.makedirs(folder.private, exist_ok=True)
    if not git.tracked(folder.team):
        fs.replace(folder.path(files.IGNORE), sharing.PRIVATE)
        sharing.keep(folder)  # which moves the files


def _make_shared(store: Store) -> None:
    folder = store.folder
    with writing(store, "init --shared", Mode.SHARING) as write:
        own = [files.named(layers.PRIVATE.prefix + name) for name in fs.listing(folder.private)]
        write.fold([file for file in own if file.is_writable and folder.has(file.public)])
        for file in own:
            if not file.is_writable or not folder.has(file.public):
                _share_whole(write, file)
        if files.IGNORE.name not in git.tracked(folder.team):
            write.set_text(files.IGNORE, sharing.SHARED.decode())
    with suppress(FileNotFoundError):
        os.rmdir(folder.private)


def _share_whole(write: Write, file: MemoryFile) -> None:
    folder = write.store.folder
    ours = write.text(file)
    theirs = fs.read_text(os.path.join(folder.team, file.public.name))
    if file.role is FileRole.SCHEMA and theirs not in ("", ours):
        raise MemloopError(
            f"the team has a {files.SCHEMA} too; merge {file} into it, and delete that"
        )
    joined = f"{theirs.rstrip()}\n\n{ours}" if theirs not in ("", ours) else ours
    write.set_text(file.public, joined)
    write.remove(file)
