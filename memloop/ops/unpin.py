from __future__ import annotations

from collections.abc import Sequence

from memloop.model.events import Action
from memloop.results import Results
from memloop.store.lists import with_their_lists
from memloop.store.store import Store
from memloop.store.write import writing


def unpin(store: Store, ids: str | Sequence[str]) -> Results:
    """Let pinned entries take their turn in the brief again."""
    with writing(store, "unpin") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            if entry.is_pinned:
                write.replace(entry, entry.pinned(write.event(Action.UNPINNED)))
            else:
                write.notes.append(f"{entry.id} was not pinned.")
    return write.results(entries)
