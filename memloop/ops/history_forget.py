from __future__ import annotations

from collections.abc import Sequence

from memloop.disk import sessions
from memloop.errors import MemloopError
from memloop.history import upkeep
from memloop.history.upkeep import resolve_id
from memloop.store.store import Store


def history_forget(store: Store, ids: str | Sequence[str] = (), *, all: bool = False) -> list[str]:
    """Erase sessions for good: no later hook or import brings them back. Returns their ids."""
    store.require_everything("forget history")
    typed = [ids] if isinstance(ids, str) else list(ids)
    if bool(typed) == all:
        raise MemloopError("give the ids of the sessions to forget, or else --all")
    history = upkeep.current(store.folder)
    known = {*history.names, *upkeep.watched_ids(history)}
    chosen = sorted(known if all else {resolve_id(id, known) for id in typed})
    erased = [id for id in chosen if id in history.names or not all]
    for id in chosen:
        history.forget(id)
        upkeep.stop_watching(history, id)
    # A session that history never had may still have had its sentences kept.
    unrecorded = [log.name for log in sessions.recent(store.folder, limit=None)] if all else []
    upkeep.erase_traces(history, [*chosen, *unrecorded])
    return erased
