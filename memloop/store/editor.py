"""Turn changes to entries into the new bytes of each file."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from memloop.base import EditedMeanwhile, replace
from memloop.disk import templates
from memloop.format.editing import Revision
from memloop.format.headings import heading_for
from memloop.format.page import read_page
from memloop.format.reading import read_entry
from memloop.format.slots import Slot
from memloop.index import Filter, Term
from memloop.model import Action, Entry, FileRole, MemoryFile, layers
from memloop.safekeeping import sharing
from memloop.secrets.redact import scrub
from memloop.store import destination
from memloop.store.commit import Replacement
from memloop.store.destination import Destination
from memloop.store.store import Store
from memloop.text import plain

_HOT = Filter(is_hot=True, on_any_branch=True)


class _Written(NamedTuple):
    """One copy of an entry, as its file has it."""

    slot: Slot
    written: Entry
    is_rival: bool


class Editor:
    def __init__(self, store: Store, destination: Destination) -> None:
        self._store = store
        self._destination = destination
        self._old: dict[MemoryFile, bytes | None] = {}
        self._new: dict[MemoryFile, bytes | None] = {}
        self._revisions: dict[MemoryFile, Revision] = {}
        self._slots: dict[MemoryFile, dict[str, list[Slot]]] = {}
        self._removed: set[MemoryFile] = set()

    def read(self, file: MemoryFile) -> bytes | None:
        """Return the file as this write found it."""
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
        """Return an entry's text as its file has it. The index has it without its secrets."""
        if "[REDACTED" not in entry.text:
            return entry.text
        texts = (copy.written.text for copy in self._copies(entry.id))
        return next((text for text in texts if entry.text in (text, scrub(text))), entry.text)

    def add(self, entry: Entry) -> None:
        file = self._file_for(entry)
        self._revision(file).add(replace(entry, file=file))

    def replace(self, old: Entry, new: Entry | None) -> None:
        """Put `new` in the place of the copies of `old`, or above those that must stay."""
        copies = self._copies(old.id)
        staying = []
        if new:
            new = replace(new, file=self.file_for_change(old, new))
            staying = [copy for copy in copies if _is_left_in_git(copy, new, copies)]
            staying += self._kept_by_a_sandbox(copies, new)
            new = self._noting_earlier_wordings(new, old, copies, is_above=bool(staying))
        self._rewrite([copy for copy in copies if copy not in staying], new)

    def _rewrite(self, copies: list[_Written], new: Entry | None) -> None:
        """Remove the copies, and write the new entry in the place of one if it belongs there."""
        is_retired = new is not None and new.is_cold
        for copy in copies:
            revision = self._revision(copy.written.file)
            if new and _is_in_place(copy.written, new):
                revision.change(copy.slot, new)
                new = None
            elif is_retired and not copy.written.is_cold:
                revision.remove_retired(copy.slot)
            else:
                revision.change(copy.slot, None)
        if new:
            self._revision(new.file).add(new)

    def file_for_change(self, old: Entry, new: Entry) -> MemoryFile:
        """Return the file that a changed entry goes to."""
        file = self._file_for(new, old)
        if file.is_private or old.file in self._removed or _overrules(new, self._copies(old.id)):
            return file
        # Beside the old copy, this one would not be known for the newer, so it takes its place.
        is_same_place = new.usual_file == old.usual_file and new.is_cold == old.is_cold
        return old.file if is_same_place and new.text == old.text and not old.is_strayed else file

    def replacements(self, title: str = "") -> list[Replacement]:
        """List the new files so that a crash can duplicate an entry, but never lose one.

        `title` heads a new branch file.
        """
        for file, revision in self._revisions.items():
            if file not in self._removed and revision.has_edits:
                self._set_revised(file, revision.result(), title)
        changed = [file for file, data in self._new.items() if data != self._old[file]]
        changed.sort(key=self._turn)
        for file, data in self._rules_for_git(changed).items():
            if file not in changed:
                self.set(file, data)
                changed.insert(0, file)
        return [Replacement(file, self._old[file], self._new[file]) for file in changed]

    def _set_revised(self, file: MemoryFile, text: str, title: str) -> None:
        if file.role is not FileRole.PENDING:
            self._new[file] = text.encode()
        elif self._old[file] is None:
            self._new[file] = (title + text).encode()
        elif not self._revisions[file].removes:
            self._new[file] = text.encode()
        else:  # its name has the words of an entry that may have left
            self.set(file, None)
            for slot in read_page(file, text).slots[:1]:
                first = read_entry(file, slot, self._store.schema)
                self.set(destination.branch_file_for(first), text.encode())

    def _rules_for_git(self, changed: list[MemoryFile]) -> dict[MemoryFile, bytes]:
        if not any(file.is_shared for file in changed):
            return {}
        has_branch_file = any(file.role is FileRole.PENDING for file in changed)
        return sharing.for_team_write(self._store.folder, has_branch_file)

    def _file_for(self, new: Entry, old: Entry | None = None) -> MemoryFile:
        was_in = old.file if old and not new.file.is_private else new.file
        return self._destination.file_for(new.usual_file, replace(new, file=was_in))

    def _kept_by_a_sandbox(self, copies: list[_Written], new: Entry) -> list[_Written]:
        """List the copies that a sandbox keeps this write from, if it can do without them."""
        by_hand = [copy for copy in copies if not copy.written.file.is_automatic]
        if not _overrules(new, by_hand):
            return []
        return [copy for copy in copies if not self._destination.can_write(copy.written.file)]

    def _noting_earlier_wordings(
        self, new: Entry, old: Entry, copies: list[_Written], *, is_above: bool
    ) -> Entry:
        """Note the words that a new copy is made from, wherever a reader could meet them again."""
        earlier = [old] if is_above or old.is_unstamped else []
        if len(new.events(Action.EDITED)) > len(old.events(Action.EDITED)):
            earlier = [old, *(replace(c.written, text=scrub(c.written.text)) for c in copies)]
        if not earlier:
            return new
        if old.is_typed and self._has_twin(old):  # which would be taken for this entry
            return new
        digests = [*new.earlier_wordings, *(entry.wording_digest for entry in earlier)]
        return replace(new, earlier_wordings=tuple(dict.fromkeys(digests)))

    def _has_twin(self, entry: Entry) -> bool:
        alike = self._store.index.having(Term.KIN, [entry.wording_digest], _HOT, limit=20)
        return any(other.id != entry.id and other.file.is_writable for other in alike)

    def _turn(self, file: MemoryFile) -> tuple[bool, ...]:
        """Order files so that those which only gain come first, and a patch before its record."""
        is_shorter = len(self._new[file] or b"") < len(self._old[file] or b"")
        loses = self._revisions[file].removes if file in self._revisions else is_shorter
        return (
            file in self._removed,
            loses,
            file.role is not FileRole.PATCH,
            file.role is not FileRole.ARCHIVE,
            file.is_personal,
        )

    def _copies(self, id: str) -> list[_Written]:
        """Find an entry in each file that has it and that memloop may edit."""
        found = []
        for copy in self._store.index.copies_of(id):
            if copy.id != id or not copy.file.is_writable:
                continue
            slots = self._slots_by_digest(copy.file).get(copy.digest)
            if not slots:
                raise EditedMeanwhile(copy.file.name)
            for slot in slots:
                written = read_entry(copy.file, slot, self._store.schema)
                found.append(_Written(slot, written, copy.is_rival))
        return found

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
            page = read_page(file, plain.decode(data, file.name))
            self._revisions[file] = Revision(page, schema)
        return self._revisions[file]


def _is_left_in_git(copy: _Written, new: Entry, copies: list[_Written]) -> bool:
    """Tell whether a copy in git is left as it is. Nothing private ever takes the place of one."""
    if not copy.written.file.is_shared or copy.written.file == new.file:
        return False
    return new.file.is_private or (new.file.layer is layers.BRANCH and _overrules(new, copies))


def _overrules(new: Entry, copies: list[_Written]) -> bool:
    """Tell whether the new copy would be known for the latest, if the old ones stayed."""
    if any(copy.is_rival or copy.written.history == new.history for copy in copies):
        return False
    edits = len(new.events(Action.EDITED))
    return not copies or any(
        copy.written.text == new.text or len(copy.written.events(Action.EDITED)) < edits
        for copy in copies
    )


def _is_in_place(written: Entry, new: Entry) -> bool:
    if written.is_strayed:
        return False
    return written.file == new.file and heading_for(written) == heading_for(new)
