"""Keep entries in every brief, or let them take their turn again."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.errors import MemloopError
from memloop.model.entry import WITHDRAWN, Entry, Kind, Status
from memloop.model.events import Action
from memloop.records import replace
from memloop.results import Results
from memloop.store.lists import with_their_lists
from memloop.store.store import Store
from memloop.store.write import Write, writing


def pin(store: Store, ids: str | Sequence[str]) -> Results:
    """Keep entries in every brief, a subagent's too, and out of `compress`. It restores them."""
    with writing(store, "pin") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            _check(entry)
            if entry.is_cold or not entry.is_pinned:
                write.replace(entry, _restored(write, entry).pinned(write.event(Action.PINNED)))
    return write.results(entries)


def _check(entry: Entry) -> None:
    if entry.status in (*WITHDRAWN, Status.EXPIRED):
        raise MemloopError(f"{entry.id} is {entry.status}; restore it with `memloop move` first")
    if entry.kind in (Kind.CHECKPOINT, Kind.CHANGE):
        raise MemloopError(f"{entry.id} is a {entry.kind}; save what matters in it, and pin that")


def _restored(write: Write, entry: Entry) -> Entry:
    if not entry.is_cold:
        return entry
    restored = replace(entry, section=entry.home_section).at_home()
    return restored.with_event(write.event(Action.RESTORED))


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
