from __future__ import annotations

import os
import shutil
from typing import Any

from memloop import git
from memloop.disk import fs, leftovers, neighbours, sharing, templates, upkeep
from memloop.disk.folder import Folder
from memloop.disk.locate import folder_of
from memloop.disk.sharing import Sharing
from memloop.errors import MemloopError
from memloop.model import files
from memloop.model.files import MemoryFile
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
        is_unused = sharing.state(folder) is Sharing.UNUSED
        if schema and not is_unused and folder.read(folder.schema_file):
            raise MemloopError(
                f"this memory is in use and has its own schema; edit {files.SCHEMA} instead"
            )
        created = create.fill(folder, schema) if is_unused else []
        if private:
            for memory in [folder, *neighbours.below(folder)]:
                sharing.make_private(memory)
        if not is_unused:  # after that, so that private mode adds nothing to the team's files
            created = create.fill(folder, schema)
    notes = []
    if private is False and sharing.state(folder) is Sharing.PRIVATE:
        notes += _end_private_mode(store)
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


def _end_private_mode(store: Store) -> list[str]:
    """Share this memory, and those of the packages that were private only because it was."""
    folder = store.folder
    if folder.private_root not in ("", folder.project):
        outer = os.path.relpath(folder.private_root, folder.start)
        raise MemloopError(f"private mode is on for all of {folder.private_root}; add -C {outer}")
    marked = folder.checkout.private_projects() if folder.checkout else []
    own_choices = [p for p in marked if p != folder.project and fs.is_within(p, folder.project)]
    memories = [
        m for m in neighbours.of_repository(folder) if fs.is_within(m.project, folder.project)
    ]
    if upkeep.find_losses(memories):
        raise MemloopError("some files were deleted; `memloop doctor --fix` restores them first")
    notes = _share(store)
    for package in (memory for memory in memories if memory != folder and memory.exists):
        if not any(fs.is_within(package.project, choice) for choice in own_choices):
            notes += Store(package, author=store.author).run(_share)
    if folder.checkout:
        folder.checkout.mark_private(folder.project, is_private=False)
    return notes


def _share(store: Store) -> list[str]:
    folder = store.folder
    with writing(store, "init --shared", Mode.SHARING) as write:
        own = [file for file in folder.pages() if file.is_private]
        folded = [file for file in own if _overrules_another(store, file)]
        write.fold(folded)
        for file in folded:
            write.keep_leftovers(file, write.text(file), write.text(file.public))
        for file in own:
            if file not in folded:
                write.share_whole(file)
        _share_schema(write)
        if files.IGNORE.name not in git.tracked(folder.team):
            write.set_text(files.IGNORE, sharing.SHARED.decode())
    _clear_away(folder)
    return write.results().notes


def _overrules_another(store: Store, file: MemoryFile) -> bool:
    """Tell whether a private file has to be shared entry by entry, rather than as it is."""
    if not file.is_writable:
        return False
    if file.is_held or store.folder.has(file.public):
        return True
    copies = (c for e in store.index.with_copy_in([file]) for c in store.index.copies_of(e.id))
    return any(not copy.file.is_private for copy in copies)


def _share_schema(write: Write) -> None:
    folder = write.store.folder
    own = files.private(files.SCHEMA)
    if not folder.has(own):
        return
    if folder.has(files.SCHEMA) and write.text(files.SCHEMA) != write.text(own):
        raise MemloopError(
            f"the team has a {files.SCHEMA} too; merge {own} into it, and delete that"
        )
    write.share_whole(own)


def _clear_away(folder: Folder) -> None:
    """Remove `.private/`. What else was in it, such as a `.DS_Store`, is kept in `.local/`."""
    if any(file.is_private for file in folder.pages()):
        raise MemloopError("some private files could not be shared; run `memloop doctor`")
    if any(names for _, _, names in os.walk(folder.private)):
        os.renames(folder.private, leftovers.new_place(folder))
    shutil.rmtree(folder.private, ignore_errors=True)
