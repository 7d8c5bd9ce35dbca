"""Keep the shortcut, by which the hooks around a tool leave early, up to date."""

import os

from memloop.disk import fs
from memloop.hooks import news
from memloop.hooks.call import Call
from memloop.index import Term, database, verdicts
from memloop.model import files, layers
from memloop.places import Folder, locate
from memloop.places.folder import RELATIVE
from memloop.rules import shortcut
from memloop.rules.shortcut import Shortcut
from memloop.store import Store


def current(call: Call) -> Shortcut:
    """Return what the entries are about, and write it down so that the next call is quick."""
    cwd = call.text("cwd")
    if known := shortcut.find(cwd):
        return known
    from memloop.recall import priority

    stores = [call.store, *call.store.above()]
    watched = {place: fs.signature(place) for place in _places(call.folder)}
    for store in stores:
        watched.update(_files(store))

    def values(term: Term) -> list[str]:
        return sorted({value for store in stores for value in store.index.term_values(term)})

    made = Shortcut(
        call.folder.top,
        call.folder.local,
        watched,
        cues=values(Term.TRIGGERS),
        commands=values(Term.COMMAND),
        errors=values(Term.ERROR),
        paths=[path for store in stores for path in _paths(store)],
        conventions=news.keys([entry for store in stores for entry in priority.standing(store)]),
    )
    # A file that came after its folder's signature was taken would otherwise be missed.
    is_whole = not any(database.changed_files(store.index.db, store.folder) for store in stores)
    if is_whole and os.path.isabs(cwd):
        made.write(cwd)
    return made


def _places(folder: Folder) -> set[str]:
    """List the folders where a file, or a whole memory, could appear."""
    above = [os.path.join(place, RELATIVE) for place in fs.up_to(folder.start, folder.top)]
    own = [folder.team, folder.personal, folder.private, folder.held]
    return {*above, *filter(None, own), locate.user_folder(folder.start).team}


def _files(store: Store) -> dict[str, str]:
    folder = store.folder
    paths = [folder.location(file) for file in folder.signatures() if not file.is_automatic]
    paths += {*map(os.path.dirname, paths), os.path.join(folder.team, layers.BRANCH.prefix)}
    if not folder.is_user:  # the project's own folder changes too often to be watched
        paths = [path for path in paths if path != folder.project] + [folder.place_of(layers.AUTO)]
        paths += [
            os.path.join(folder.project, n) for n in (*files.INSTRUCTIONS, files.RULES_FOLDER)
        ]
    return {path: fs.signature(path) for path in paths}


def _paths(store: Store) -> list[str]:
    if store.folder.is_user:
        return []
    index = store.index
    names = [*index.term_values(Term.ANCHOR), *index.term_values(Term.PATH), RELATIVE]
    names += verdicts.present_paths(index)
    return [os.path.normpath(os.path.join(store.folder.project, name)) for name in names]
