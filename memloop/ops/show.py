from __future__ import annotations

from memloop.anchors.marks import Marks
from memloop.disk.state import Use, times_given
from memloop.history import upkeep
from memloop.history.upkeep import index_of
from memloop.records import replace
from memloop.results import Result
from memloop.search import sessions
from memloop.store.store import Store


def show(store: Store, id: str) -> Result:
    """Return the entry with this id. Any unique prefix of an id will do."""
    owner = store.holding(id)
    result = Marks(owner).on(Result(owner.index.get(id)))
    owner.note_use(Use.SHOWN, [result.entry.id])
    if store.principal:
        return result
    result = replace(result, times_given=times_given(store.folder)[result.entry.id])
    with index_of(upkeep.current(store.folder)) as db:
        session = sessions.saving(db, result.entry.id)
    return replace(result, session=session.id, session_title=session.title) if session else result
