"""Keep the shortcut, by which the hooks around a tool leave early, up to date."""

from __future__ import annotations

import os

from memloop.disk import fs
from memloop.hooks.call import Call
from memloop.index import database, shortcut, verdicts
from memloop.index.tables import Term
from memloop.model import layers
from memloop.places import locate
from memloop.places.folder import RELATIVE, Folder
from memloop.store.store import Store
from memloop.text import shell


def renew_shortcut(call: Call) -> None:
    """Write down what the entries are about, so that the next call for anything else is quick."""
    cwd = call.text("cwd")
    if not os.path.isabs(cwd) or shortcut.find(cwd):
        return
    stores = [call.store, *call.store.above()]
    if call.store.has_work_left:
        return
    watched = {place: fs.signature(place) for place in _places(call.folder)}
    commands: list[str] = []
    paths: list[str] = []
    for store in stores:
        watched.update(_files(store))
        starts = store.index.term_values(Term.COMMAND)
        commands += [each.keys[-1] for start in starts for each in shell.commands(start)[-1:]]
        paths += _paths(store)
    # A file that came after its folder's signature was taken would otherwise be missed.
    if not any(database.changed_files(store.index.db, store.folder) for store in stores):
        shortcut.write(call.folder.local, cwd, call.folder.top, commands, paths, watched)


def _places(folder: Folder) -> set[str]:
    """List the folders where a file, or a whole memory, could appear."""
    above = [os.path.join(place, RELATIVE) for place in fs.up_to(folder.start, folder.top)]
    own = [folder.team, folder.personal, folder.private, folder.held]
    return {*above, *filter(None, own), locate.user_folder(folder.start).team}


def _files(store: Store) -> dict[str, str]:
    folder = store.folder
    paths = [folder.location(file) for file in folder.pages() if not file.is_automatic]
    paths += {*map(os.path.dirname, paths), os.path.join(folder.team, layers.BRANCH.prefix)}
    return {path: fs.signature(path) for path in paths}


def _paths(store: Store) -> list[str]:
    if store.folder.is_user:
        return []
    index = store.index
    names = [*index.term_values(Term.ANCHOR), *index.term_values(Term.PATH), RELATIVE]
    names += verdicts.present_paths(index)
    return [os.path.normpath(os.path.join(store.folder.project, name)) for name in names]
