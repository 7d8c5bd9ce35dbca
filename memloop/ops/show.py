from __future__ import annotations

from memloop.history import upkeep
from memloop.history.searching import index_of
from memloop.index import past_search
from memloop.results import Result
from memloop.store.store import Store


def show(store: Store, id: str) -> Result:
    """The entry with this id. Any unique prefix of an id will do."""
    entry = store.index.get(id)
    if store.principal:
        return Result(entry)
    with index_of(upkeep.current(store.folder)) as db:
        session = past_search.saving(db, entry.id)
    return (
        Result(entry, session=session.id, session_title=session.title) if session else Result(entry)
    )
