from __future__ import annotations

import os
import shutil
from contextlib import suppress

from memloop.disk import templates
from memloop.errors import MemloopError
from memloop.format import schema_yaml
from memloop.index.filter import Filter
from memloop.index.tables import Term
from memloop.model import files
from memloop.model.settings import SETTINGS, setting_named
from memloop.safekeeping import sharing
from memloop.safekeeping.sharing import Sharing
from memloop.search import meaning
from memloop.settings import save_setting
from memloop.store import patches
from memloop.store.store import Store
from memloop.store.write import Write, writing

_STARTING_FILES = (
    *(files.MEMORY, files.ARCHIVE, files.CONTEXT),
    *(files.SCHEMA, files.IGNORE, files.ATTRIBUTES),
)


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
        if name == "hooks" and not wanted and not user:
            _remove_if_unused(store)
        return wanted
    with writing(store, "config") as write:
        _set_for_the_team(write, name, wanted)
    return wanted


def _remove_if_unused(store: Store) -> None:
    """Remove the folder that a session made unasked, if nothing has been put there."""
    folder = store.folder
    if folder.is_chosen or folder.worktree or sharing.state(folder) is not Sharing.UNUSED:
        return
    own = {file.name for file in _STARTING_FILES} | {os.path.basename(folder.local)}
    is_blank = templates.is_blank(files.CONTEXT, folder.read(files.CONTEXT) or b"")
    is_empty = is_blank and store.index.is_empty() and own.issuperset(os.listdir(folder.team))
    # Opening the index shows the folder to git if a file in it was edited by hand.
    if is_empty and sharing.state(folder) is Sharing.UNUSED:
        store.close()
        shutil.rmtree(folder.team)
        with suppress(OSError):  # the host has files there too
            os.rmdir(os.path.dirname(folder.team))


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
