"""Turn changes to entries into the new bytes of each file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from memloop.disk import sharing, templates
from memloop.errors import EditedMeanwhile, MemloopError
from memloop.format.editing import Revision
from memloop.format.headings import heading_for
from memloop.format.page import read_page
from memloop.format.reading import read_entry
from memloop.format.slot import Slot
from memloop.index.index import Copy
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.model.files import FileRole, MemoryFile
from memloop.records import replace
from memloop.store.commit import Replacement
from memloop.store.destination import Destination
from memloop.store.store import Store
from memloop.text import utf8


class Editor:
    def __init__(self, store: Store, destination: Destination) -> None:
        self._store = store
        self._destination = destination
        self._old: dict[MemoryFile, bytes | None] = {}
        self._new: dict[MemoryFile, bytes | None] = {}
        self._revisions: dict[MemoryFile, Revision] = {}
        self._slots: dict[MemoryFile, dict[str, list[Slot]]] = {}
        self._removed: set[MemoryFile] = set()

    @property
    def long_entries(self) -> list[str]:
        """What was written for the team on several lines, and so could be spliced by a merge."""
        shared = (revision for file, revision in self._revisions.items() if file.is_shared)
        return [text for revision in shared for text in revision.written if text.count("\n") > 1]

    def read(self, file: MemoryFile) -> bytes | None:
        """The file as this write found it."""
        if file not in self._old:
            self._old[file] = self._store.folder.read(file)
        return self._old[file]

    def set(self, file: MemoryFile, data: bytes | None) -> None:
        """Replace or remove a whole file."""
        self.read(file)
        self._new[file] = data
        if data is None:
            self._removed.add(file)

    def text_as_typed(self, entry: Entry) -> str:
        """The index has an entry's text without its secrets."""
        copies = self._store.index.copies_of(entry.id) if "[REDACTED" in entry.text else []
        for copy in copies:
            if copy.id == entry.id and copy.file.is_writable:
                page = read_page(
                    copy.file, utf8.decode(self.read(copy.file) or b"", copy.file.name)
                )
                for slot in (slot for slot in page.slots if slot.digest == copy.digest):
                    return read_entry(copy.file, slot, self._store.schema).text
                raise EditedMeanwhile(copy.file.name)
        return entry.text

    def add(self, entry: Entry) -> None:
        file = self._file_for(entry)
        self._revision(file).add(replace(entry, file=file))

    def replace(self, old: Entry, new: Entry | None, also_changing: Collection[str]) -> None:
        """Put `new` in the place of every copy of `old`. It moves if it belongs elsewhere."""
        copies = list(self._copies(old.id))
        in_reach = [found for found in copies if self._destination.can_write(found[0].file)]
        others = [found for found in copies if not found[0].file.is_automatic]
        if new and in_reach != copies and (not others or _overrules(new, others)):
            new, copies = replace(new, file=self._file_for(new, old)), in_reach
        elif new and not new.is_personal and _overrules(new, copies):
            new = replace(new, file=self._file_for(new, old))
            if new.file.is_private or new.file.role is FileRole.PENDING:
                copies = [found for found in copies if not found[0].file.is_shared]
        elif new:
            stays = _belongs_where_it_is(new, old) and old.file not in self._removed
            new = replace(new, file=old.file if stays else self._file_for(new, old))
        self._replace_copies(old.id, new, copies, also_changing)

    def stays_unshared(self, old: Entry, new: Entry) -> bool:
        return not self._file_for(new, old).is_shared

    def replacements(self) -> list[Replacement]:
        """In an order in which a crash can duplicate an entry, but never lose one."""
        for file, revision in self._revisions.items():
            if file not in self._removed:
                self._new[file] = revision.result().encode()
        changed = [file for file, data in self._new.items() if data != self._old[file]]
        changed.sort(key=self._turn)
        if any(file.is_shared for file in changed):
            has_branch_file = any(file.role is FileRole.PENDING for file in changed)
            for file, data in sharing.for_team_write(self._store.folder, has_branch_file).items():
                if file not in changed:
                    self.set(file, data)
                    changed.insert(0, file)
        return [Replacement(file, self._old[file], self._new[file]) for file in changed]

    def _file_for(self, new: Entry, old: Entry | None = None) -> MemoryFile:
        return self._destination.file_for(new.usual_file, replace(new, file=(old or new).file))

    def _replace_copies(
        self,
        id: str,
        new: Entry | None,
        copies: list[tuple[Copy, Slot, Entry]],
        also_changing: Collection[str],
    ) -> None:
        for copy, slot, written in copies:
            revision = self._revision(copy.file)
            _check_not_spliced(revision, slot)
            if copy.id != id:
                if copy.id != written.id and copy.id not in also_changing:
                    self._give_own_id(copy, slot, written)
            elif new and _is_in_place(written, new):
                revision.change(slot, new)
                new = None
            else:
                revision.change(slot, None)
        if new:
            self._revision(new.file).add(new)

    def _give_own_id(self, copy: Copy, slot: Slot, written: Entry) -> None:
        """A rival needs its id in writing, or it would share the other version's new fate."""
        rival = self._store.index.as_settled(replace(written, id=copy.id, rival_of=written.id))
        if _is_in_place(written, rival):
            self._revision(copy.file).change(slot, rival)
        else:
            self._revision(copy.file).change(slot, None)
            self._revision(rival.file).add(rival)

    def _turn(self, file: MemoryFile) -> tuple[bool, ...]:
        """Files that only gain come first. A patch is there before the record that names it."""
        loses = file in self._revisions and self._revisions[file].removes
        return (
            file in self._removed,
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
            data = data or templates.blank_page(file, schema).encode()
            page = read_page(file, utf8.decode(data, file.name))
            self._revisions[file] = Revision(page.unshared(), schema)
        return self._revisions[file]


def _overrules(new: Entry, copies: list[tuple[Copy, Slot, Entry]]) -> bool:
    """Whether every reader would settle on the new copy, even if the old ones stayed."""
    edits = new.events(Action.EDITED)
    is_same_entry = any(
        written.text == new.text or len(written.events(Action.EDITED)) < len(edits)
        for _, _, written in copies
    )
    return is_same_entry and all(
        written.id == copy.id == new.id and written.history != new.history
        for copy, _, written in copies
    )


def _belongs_where_it_is(new: Entry, old: Entry) -> bool:
    """New text goes where this write's new entries go, since it may be private."""
    return new.usual_file == old.usual_file and new.text == old.text and new.is_cold == old.is_cold


def _is_in_place(written: Entry, new: Entry) -> bool:
    if written.is_strayed:
        return False
    return written.file == new.file and heading_for(written) == heading_for(new)


def _check_not_spliced(revision: Revision, slot: Slot) -> None:
    """Moving a piece would make it pass for an entry, and then nothing could mend it."""
    is_whole = slot.id and "\n" not in slot.raw and not slot.is_spliced
    if not is_whole and revision.page.has_splices:
        raise MemloopError(
            f"a merge has spliced entries in {revision.page.file}; run `memloop doctor --fix` first"
        )
