from __future__ import annotations

from memloop.errors import MemloopError
from memloop.model.entry import Status
from memloop.model.events import Action
from memloop.results import Result
from memloop.store.store import Store
from memloop.store.write import writing


def retract(store: Store, id: str, reason: str) -> Result:
    """Withdraw an entry as wrong. It stays in the cold layer, with who, when and why."""
    if not reason.strip():
        raise MemloopError("the reason is empty; say why the entry is wrong")
    with writing(store, "retract") as write:
        entry = store.index.get(id)
        if entry.status is Status.RETRACTED:
            write.notes.append(f"{entry.id} was already retracted.")
        else:
            write.retire(entry, Action.RETRACTED, reason)
    return write.result(entry)
