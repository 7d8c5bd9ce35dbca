from __future__ import annotations

from collections.abc import Sequence

from memloop.model.events import Action
from memloop.results import Results
from memloop.store.lists import with_their_lists
from memloop.store.store import Store
from memloop.store.write import writing


def archive(store: Store, ids: str | Sequence[str]) -> Results:
    """Move entries to the cold layer, where recall still finds them."""
    with writing(store, "archive") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            if entry.is_cold:
                write.notes.append(f"{entry.id} was already {entry.status}.")
            else:
                write.retire(entry, Action.ARCHIVED)
    return write.results(entries)
