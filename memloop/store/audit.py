"""Check, on the bytes that a write is about to commit, that it loses no entry.

The check knows nothing of how the write was planned, so a fault in the plan cannot get past it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from memloop.errors import MemloopError
from memloop.format.page import read_page
from memloop.format.reading import read_entry
from memloop.format.slots import Slot
from memloop.model.files import MemoryFile
from memloop.store.commit import Replacement
from memloop.store.store import Store
from memloop.text import plain


def check_nothing_is_lost(
    store: Store,
    changes: list[Replacement],
    leaving: Collection[str],
    retyped: Collection[MemoryFile],
) -> None:
    """Refuse a write after which an entry would be in no file, or no longer in git's sight.

    `leaving` has the ids that the operation named for that. In the `retyped` files it mends the
    text itself, which gives a typed line another id, so only written ids are followed there.
    """
    gone, arrivals = _movements(store, changes)

    gone_places = {(file, slot.digest) for file in gone for slot in gone[file]}
    for file, id in _entries_of(store, gone, retyped):
        copies = (copy for copy in store.index.copies_of(id) if copy.id == id)
        kept = [copy.file for copy in copies if (copy.file, copy.digest) not in gone_places]
        if id not in leaving and not _keeps_its_readers(file, kept + arrivals[id]):
            raise MemloopError(
                f"that would lose {id} from {file}, so nothing was written; run `memloop doctor`"
            )


def _keeps_its_readers(old_file: MemoryFile, files: list[MemoryFile]) -> bool:
    return any(file.is_shared or not old_file.is_shared for file in files)


def _movements(
    store: Store, changes: list[Replacement]
) -> tuple[dict[MemoryFile, list[Slot]], dict[str, list[MemoryFile]]]:
    """Return the slots that each file loses, and the files that each id arrives in."""
    gone = {}
    arrivals = defaultdict(list)
    for file, old, new in changes:
        if file.is_writable:
            before, after = _slots(file, old), _slots(file, new)
            gone[file] = _only_in(before, after)
            for slot in _only_in(after, before):
                arrivals[slot.id or read_entry(file, slot, store.schema).id].append(file)
    return gone, arrivals


def _entries_of(
    store: Store, slots: dict[MemoryFile, list[Slot]], retyped: Collection[MemoryFile]
) -> Iterator[tuple[MemoryFile, str]]:
    for file in filter(slots.get, slots):
        ids = store.index.ids_by_slot(file, (slot.digest for slot in slots[file]))
        for slot in slots[file]:
            if file not in retyped:
                yield file, ids.get(slot.digest) or read_entry(file, slot, store.schema).id
            elif slot.id:
                yield file, slot.id


def _slots(file: MemoryFile, data: bytes | None) -> list[Slot]:
    return read_page(file, plain.decode(data, file.name)).slots if data else []


def _only_in(slots: list[Slot], others: list[Slot]) -> list[Slot]:
    texts = {slot.raw for slot in others}
    return [slot for slot in slots if slot.raw not in texts]
