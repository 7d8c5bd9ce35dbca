from __future__ import annotations

from memloop.results import Result
from memloop.store.store import Store


def show(store: Store, id: str) -> Result:
    """The entry with this id. Any unique prefix of an id will do."""
    return Result(store.index.get(id))
