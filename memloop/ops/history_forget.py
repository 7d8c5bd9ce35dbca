from __future__ import annotations

import os
from collections.abc import Sequence

from memloop.disk import fs, local, sessions
from memloop.errors import MemloopError
from memloop.history import upkeep, watch
from memloop.history.searching import index_of, resolve
from memloop.index import database
from memloop.store.store import Store


def history_forget(store: Store, ids: str | Sequence[str] = (), *, all: bool = False) -> list[str]:
    """Erase sessions for good: no later hook or import brings them back. Returns their ids."""
    store.require_everything("forget history")
    typed = [ids] if isinstance(ids, str) else list(ids)
    if bool(typed) == all:
        raise MemloopError("give the ids of the sessions to forget, or else --all")
    shelf = upkeep.current(store.folder)
    known = {*shelf.names, *watch.ids(shelf)}
    chosen = sorted(known if all else {resolve(id, known) for id in typed})
    erased = [id for id in chosen if id in shelf.names or not all]
    for id in chosen:
        shelf.forget(id)
        watch.stop(shelf, id)
        sessions.Session(store.folder, id).forget("")
    for name in fs.listing(shelf.place):
        if name.endswith(fs.TEMP_SUFFIX):  # left by a writer that was killed
            fs.remove(shelf.path(name))
    for page in local.of_every_worktree(store.folder, local.PAGE):  # it can quote the last session
        fs.remove(page)
    if not shelf.names:
        database.discard(shelf.path(upkeep.INDEX))
    elif os.path.exists(shelf.path(upkeep.INDEX)):
        with index_of(shelf):
            pass
    return erased
