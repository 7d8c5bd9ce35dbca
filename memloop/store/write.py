"""One write: entries added, changed and retired together under the lock."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from memloop.disk import files, sharing
from memloop.errors import EditedMeanwhile, MemloopError
from memloop.format import names
from memloop.format.editing import Revision
from memloop.format.entry import Entries, Entry
from memloop.format.page import read_page
from memloop.format.reading import read_entry
from memloop.format.slot import Slot
from memloop.store import create
from memloop.store.commit import Replacement, commit, locked
from memloop.store.intake import cleaned
from memloop.text import dates, plain

if TYPE_CHECKING:
    from memloop.store.store import Store


class Write:
    """Write grants, limits and redaction are applied here, so that no operation can leave them out."""

    def __init__(self, store: Store, action: str, undoable: bool) -> None:
        self.store, self.now = store, dates.now()
        self.notes: list[str] = []
        self._action, self._undoable = action, undoable
        self._old: dict[str, bytes | None] = {}
        self._revisions: dict[str, Revision] = {}
        self._slots: dict[str, dict[str, list[Slot]]] = {}
        self._texts: dict[str, str] = {}
        self._written: dict[str, Entry] = {}
        self._touched: set[str] = set()
        self._secrets: list[str] = []

    def __enter__(self) -> Write:
        store = self.store
        if not store.author:  # before the lock, as this starts a process
            from memloop import git

            store.author = store.principal or git.user_name(store.folder.project)
        with ExitStack() as stack:
            stack.enter_context(locked(create.lock_path(store.folder)))
            if create.is_blank(store.folder):
                create.fill(store.folder)
            store.close()
            store.require_schema()
            self._lock = stack.pop_all()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._lock:
            if failure is None and (changes := self._changes()):
                commit(self.store.folder, changes, self._action * self._undoable, list(self._written)[:1000])
                self.store.has_written = True
                self.store.close()
                self.store.index  # noqa: B018 - refreshed now, so that the next hook has nothing to do

    def add(self, entry: Entry) -> Entry:
        """File a new entry where its `file`, `section` and `cold` say."""
        entry = self._admit(entry)
        taken = "SELECT 1 FROM copies WHERE stated_id = ?1 OR id = ?1"
        if self.store.principal and self.store.index.db.execute(taken, (entry.id,)).fetchone():
            self.store.require_everything(f"reuse the id {entry.id}")  # it would decide that entry's status
        self._revision(entry.file).add(_heading(entry), entry)
        return entry

    def replace(self, old: Entry, new: Entry | None) -> None:
        """Put `new` in the place of every copy of `old`. It moves if it belongs elsewhere."""
        self.check(old)
        if old.file not in names.WRITABLE:
            raise MemloopError(f"{old.id} is in {old.file}, which memloop never rewrites; edit it by hand")
        self._touched.add(old.id)
        pending = self._admit(new) if new else None
        for name, slot, id, written in self._copies(old):
            here = None if written.strayed else (name, _heading(written))
            if id == old.id and pending and here == (pending.file, _heading(pending)):
                self._revision(name).change(slot, pending)
                pending = None
            elif id == old.id:
                self._revision(name).change(slot, None)
            elif id not in self._touched and written.id != id:
                # A rival version needs its own id in writing, or it would share the fate of this one.
                self._revision(name).change(slot, self._clean(written.but(id=id, rival=written.id)))
        if pending:
            self._revision(pending.file).add(_heading(pending), pending)

    def retire(self, entry: Entry, action: str, detail: str = "") -> None:
        """Move an entry to the cold layer. A personal one stays in the personal file."""
        self.replace(entry, self.with_event(entry, action, detail).in_archive())

    def check(self, entry: Entry) -> None:
        if (grant := self.store.grant) and not grant.may_write(entry.scope):
            place = f"the scope {entry.scope}" if entry.scope else "entries without a scope"
            allowed = f"use a --scope within {', '.join(grant.write)}" if grant.write else "it may only read"
            raise MemloopError(f"{grant.principal} may not write {place}; {allowed}")

    def with_event(self, entry: Entry, action: str, detail: str = "") -> Entry:
        event = {"action": action, "time": self.now, "author": self.store.author, "detail": detail}
        return entry.but(history=[*entry.history, event])

    def text(self, name: str) -> str:
        """The whole text of a file, for an edit that is not about entries."""
        return files.decode(self._read(name) or b"", name)

    def set_text(self, name: str, text: str) -> None:
        self.store.require_everything(f"rewrite {name}")
        self._read(name)
        self._texts[name] = text

    def result(self, *entries: Entry) -> Entries:
        """The entries as they now read, with the notes for the user on the list and on its first entry."""
        if self._secrets:
            kinds = ", ".join(sorted(set(self._secrets)))
            self.notes.insert(0, f"Redacted {plain.count(len(self._secrets), 'secret')} ({kinds}).")
        read = ((self.store.index.exact(e.id) or e).but(was_there=e.was_there) for e in entries)
        found = Entries(read, notes=self.notes)
        for entry in found[:1]:
            entry.notes = found.notes
        return found

    def _admit(self, entry: Entry) -> Entry:
        entry = self._clean(entry)
        self.check(entry)
        self._written[entry.id] = entry
        return entry

    def _clean(self, entry: Entry) -> Entry:
        entry, secrets = cleaned(entry)
        self._secrets += secrets
        return entry

    def _copies(self, entry: Entry) -> list[tuple[str, Slot, str, Entry]]:
        """Everything written under the entry's id: the file, the slot, the id it goes by and what it says."""
        query = """SELECT DISTINCT file, digest, id FROM copies
            WHERE stated_id IN (SELECT stated_id FROM copies WHERE id = ?) ORDER BY shown DESC"""
        found = []
        for name, digest, id in self.store.index.db.execute(query, (entry.id,)).fetchall():
            if name in names.WRITABLE:
                slots = self._slots_of(name).get(digest)
                if not slots:
                    raise EditedMeanwhile(name)
                found += [(name, slot, id, read_entry(name, slot, self.store.schema)) for slot in slots]
        return found

    def _slots_of(self, name: str) -> dict[str, list[Slot]]:
        if name not in self._slots:
            self._slots[name] = {}
            for slot in self._revision(name).page.slots:
                self._slots[name].setdefault(slot.digest, []).append(slot)
        return self._slots[name]

    def _read(self, name: str) -> bytes | None:
        if name not in self._old:
            self._old[name] = self.store.folder.read(name)
        return self._old[name]

    def _revision(self, name: str) -> Revision:
        if name not in self._revisions:
            source = self._texts.get(name) or self.text(name) or create.blank_page(name, self.store.schema)
            self._revisions[name] = Revision(read_page(name, source).unshared(), self.store.schema)
        return self._revisions[name]

    def _changes(self) -> list[Replacement]:
        """Files that gain entries come first, so that a crash can duplicate an entry but not lose it."""
        texts = {**self._texts, **{name: revision.result() for name, revision in self._revisions.items()}}
        losing = {name for name, revision in self._revisions.items() if revision.removes}
        order = sorted(texts, key=lambda name: (name in losing, name != names.ARCHIVE, name in names.PERSONAL))
        changes = [Replacement(name, self._old[name], texts[name].encode()) for name in order]
        changes = [change for change in changes if change.old != change.new]
        if any(change.name not in names.PERSONAL for change in changes):
            git_files = sharing.for_team_write(self.store.folder).items()
            changes = [Replacement(name, self._read(name), data) for name, data in git_files] + changes
        return changes


def _heading(entry: Entry) -> str:
    if not entry.cold:
        return entry.section
    return names.ARCHIVE_SECTION if entry.file == names.CONTEXT else f"Archived {entry.section}"
