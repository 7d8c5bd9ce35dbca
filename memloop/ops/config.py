"""Create a memory, and read or change its settings."""

from __future__ import annotations

import os
import shutil
from typing import Any

from memloop import git
from memloop.base import MemloopError
from memloop.disk import fs, templates
from memloop.format import schema_yaml
from memloop.index import Filter, Term
from memloop.model import MemoryFile, files
from memloop.model.schema import SETTINGS, setting_named
from memloop.places import Folder, locate
from memloop.places.locate import folder_of
from memloop.safekeeping import sharing, upkeep
from memloop.safekeeping.sharing import Sharing
from memloop.search import meaning
from memloop.settings import save_setting
from memloop.store import Store, commit, create, leftovers, patches
from memloop.store.destination import Mode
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
        created = _create(folder, schema, private=bool(private))
    store.prepare()
    notes = _notes_on_private_mode(folder) if private else []
    if private is False and sharing.state(folder) is Sharing.PRIVATE:
        notes = _end_private_mode(store)
    return {
        "folder": folder.team,
        "created": [file.name for file in created],
        "sharing": str(sharing.state(folder)),
        "notes": notes,
    }


def _create(folder: Folder, schema: str, *, private: bool) -> list[MemoryFile]:
    is_unused = sharing.state(folder) is Sharing.UNUSED
    if schema and not is_unused and folder.read(folder.schema_file):
        raise MemloopError(
            f"this memory is in use and has its own schema; edit {files.SCHEMA} instead"
        )
    created = create.fill(folder, schema) if is_unused else []
    if private:
        for memory in [folder, *locate.below(folder)]:
            sharing.make_private(memory)
    # A memory in use is filled only now, so that private mode adds nothing to the team's files.
    return created if is_unused else create.fill(folder, schema)


def _notes_on_private_mode(folder: Folder) -> list[str]:
    if not git.tracked(folder.team):
        return []
    return ["The team's files, which git tracks, are still read; nothing is added to them."]


def _is_private_by_own_choice(package: Folder, outer: Folder) -> bool:
    marked = outer.checkout.private_projects() if outer.checkout else []
    inner = [path for path in marked if path != outer.project and fs.is_within(path, outer.project)]
    return any(fs.is_within(package.project, path) for path in inner)


def _end_private_mode(store: Store) -> list[str]:
    """Share this memory, and those of the packages that were private only because it was."""
    folder = store.folder
    if folder.private_root not in ("", folder.project):
        outer = os.path.relpath(folder.private_root, folder.start)
        raise MemloopError(f"private mode is on for all of {folder.private_root}; add -C {outer}")
    memories = [m for m in locate.of_repository(folder) if fs.is_within(m.project, folder.project)]
    if upkeep.find_losses(memories):
        raise MemloopError("some files were deleted; `memloop doctor --fix` restores them first")
    notes = _share(store)
    for package in memories:
        if package != folder and package.exists and not _is_private_by_own_choice(package, folder):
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


def settings(store: Store) -> dict[str, int]:
    """Return every setting, with its present value."""
    return {name: store.setting(name) for name in SETTINGS}


def configure(store: Store, name: str, value: int | str) -> int:
    """Change a setting: the team's, or your own. In the user's memory, it is for all projects."""
    name = setting_named(name)
    setting = SETTINGS[name]
    wanted = setting.parse(value)
    if wanted is None:
        raise MemloopError(f"{name} must be {setting.expected}")
    user = store.folder.is_user
    if name == "semantic_notes" and wanted:
        meaning.prepare(store)
    if user and setting.group:
        raise MemloopError(f"{name} belongs to a project's team; leave out --user")
    store.require_everything("change settings")
    if not setting.group:
        store.prepare()  # or else a migration could later bring back an older value
        save_setting(store.folder, name, wanted, for_user=user)
        return wanted
    with writing(store, "config") as write:
        _set_for_the_team(write, name, wanted)
    return wanted


def _set_for_the_team(write: Write, name: str, value: int) -> None:
    folder = write.store.folder
    text = write.text(folder.schema_file) or templates.schema_text()
    write.set_text(folder.schema_file, schema_yaml.with_setting(text, name, value))
    if name == "share_patches" and value:
        _share_earlier_patches(write)
    if name == "branch_files" and value and not folder.is_private:
        write.set_text(files.PENDING_KEEPER, "")  # now, so that no two branches each add it


def _share_earlier_patches(write: Write) -> None:
    for record in write.store.index.select(Filter(has=Term.PATCH)):
        if diff := patches.read(write.store.folder, record.patch):
            write.attach_patch(record, diff, is_shared=True)
