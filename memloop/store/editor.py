"""Turn changes to entries into the new bytes of each file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from memloop.disk import fs, sharing, templates
from memloop.errors import EditedMeanwhile
from memloop.format.editing import Revision
from memloop.format.headings import heading_for
from memloop.format.page import read_page
from memloop.format.reading import read_entry
from memloop.format.slot import Slot
from memloop.index.index import Copy
from memloop.model.entry import Entry
from memloop.model.files import FileRole, MemoryFile
from memloop.records import replace
from memloop.store.commit import Replacement
from memloop.store.intake import cleaned
from memloop.store.store import Store


class Editor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._old: dict[MemoryFile, bytes | None] = {}
        self._new: dict[MemoryFile, bytes | None] = {}
        self._revisions: dict[MemoryFile, Revision] = {}
        self._slots: dict[MemoryFile, dict[str, list[Slot]]] = {}

    def read(self, file: MemoryFile) -> bytes | None:
        """The file as this write found it."""
        if file not in self._old:
            self._old[file] = self._store.folder.read(file)
        return self._old[file]

    def set(self, file: MemoryFile, data: bytes | None) -> None:
        """Replace or remove a whole file."""
        self.read(file)
        self._new[file] = data

    def add(self, entry: Entry) -> None:
        self._revision(entry.file).add(entry)

    def replace(self, id: str, new: Entry | None, also_changing: Collection[str]) -> None:
        """Put `new` in the place of every copy with this id. It moves if it belongs elsewhere."""
        for copy, slot, written in self._copies(id):
            revision = self._revision(copy.file)
            if copy.id != id:
                # A rival needs its own id in writing, or it would share the fate of this entry.
                if copy.id != written.id and copy.id not in also_changing:
                    rival, _ = cleaned(replace(written, id=copy.id, rival_of=written.id))
                    revision.change(slot, rival)
            elif new and _is_in_place(written, new):
                revision.change(slot, new)
                new = None
            else:
                revision.change(slot, None)
        if new:
            self.add(new)

    def replacements(self) -> list[Replacement]:
        """In an order in which a crash can duplicate an entry, but never lose one."""
        for file, revision in self._revisions.items():
            self._new[file] = revision.result().encode()
        changed = [file for file, data in self._new.items() if data != self._old[file]]
        changed.sort(key=self._turn)
        if not all(file.is_personal for file in changed):
            for file, data in sharing.for_team_write(self._store.folder).items():
                self.set(file, data)
                changed.insert(0, file)
        return [Replacement(file, self._old[file], self._new[file]) for file in changed]

    def _turn(self, file: MemoryFile) -> tuple[bool, ...]:
        """Files that only gain come first. A patch is there before the record that names it."""
        loses = self._new[file] is None or (
            file in self._revisions and self._revisions[file].removes
        )
        return (
            loses,
            file.role is not FileRole.PATCH,
            file.role is not FileRole.ARCHIVE,
            file.is_personal,
        )

    def _copies(self, id: str) -> Iterator[tuple[Copy, Slot, Entry]]:
        for copy in self._store.index.copies_of(id):
            if not copy.file.is_writable:
                continue
            slots = self._slots_by_digest(copy.file).get(copy.digest)
            if not slots:
                raise EditedMeanwhile(copy.file.name)
            for slot in slots:
                yield copy, slot, read_entry(copy.file, slot, self._store.schema)

    def _slots_by_digest(self, file: MemoryFile) -> dict[str, list[Slot]]:
        if file not in self._slots:
            self._slots[file] = defaultdict(list)
            for slot in self._revision(file).page.slots:
                self._slots[file][slot.digest].append(slot)
        return self._slots[file]

    def _revision(self, file: MemoryFile) -> Revision:
        if file not in self._revisions:
            schema = self._store.schema
            data = self._new.get(file) or self.read(file)
            source = fs.decode(data, file.name) if data else templates.blank_page(file, schema)
            self._revisions[file] = Revision(read_page(file, source).unshared(), schema)
        return self._revisions[file]


def _is_in_place(written: Entry, new: Entry) -> bool:
    if written.is_strayed:
        return False
    return written.file == new.file and heading_for(written) == heading_for(new)
