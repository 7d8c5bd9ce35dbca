"""One write: entries added, changed and retired together, under the lock."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from memloop import git
from memloop.base import MemloopError, replace
from memloop.disk import fs, templates
from memloop.format import typed_secrets
from memloop.format.page import read_page
from memloop.format.slots import is_only_an_opening
from memloop.index import CURRENT_NOTES, Term, rows
from memloop.model import FileRole, MemoryFile, Result, Results, files
from memloop.model.entry import WITHDRAWN, Action, Entry, Event, distinct
from memloop.places import Checkout, Folder, locate
from memloop.safekeeping import local
from memloop.secrets.private import without_private
from memloop.secrets.redact import redact, without
from memloop.store import admission, commit, destination, leftovers, lists, patches
from memloop.store.admission import cleaned
from memloop.store.destination import Mode
from memloop.store.editor import Editor
from memloop.store.store import Store
from memloop.text import dates, plain

_MAX_IDS_IN_JOURNAL = 1000
_NESTED = (
    "{} is read-only here, as in a sandbox, so this folder now has a memory of its own. Sessions "
    "here get both. To save to the outer one instead, the user can run `memloop setup sandbox`."
)


@contextmanager
def writing(store: Store, action: str | None, mode: Mode = Mode.USUAL) -> Iterator[Write]:
    """Open a context in which to read and change entries. It commits all of them or none.

    `action` names the write for `undo`. One with no name cannot be undone.
    """
    notes = []
    may_move = mode is Mode.ADDING and not store.principal
    if may_move and (nested := locate.nested_in_reach(store.folder)):
        notes.append(_NESTED.format(store.folder.team))
        store.move_to(nested)
    is_new = not store.folder.exists
    if not store.author:  # before the lock, as this starts a process
        store.author = store.principal or git.user_name(store.folder.project)
    if not is_new:
        store.refresh()  # so that, under the lock, there is little or nothing to catch up on
    with commit.lock(store.folder):
        _fill_if_blank(store.folder)
        store.refresh()
        store.require_schema()
        write = Write(store, mode, undoable=action is not None)
        write.notes += notes
        yield write
        if changes := write.finish():
            ids = write.ids[:_MAX_IDS_IN_JOURNAL]
            commit.commit(store.folder, changes, action or "", ids)
            store.has_written = True
    if changes:
        store.refresh()  # now, so that the next hook has nothing to do
        write.notes += _which_memory(store.folder) + _warnings(store, changes, is_new)


class Write:
    """Grants, limits, redaction and `rules` are applied here, to whatever an operation asks for."""

    def __init__(self, store: Store, mode: Mode, *, undoable: bool) -> None:
        self.store = store
        self.now = dates.now()
        self.notes: list[str] = []
        self._undoable = undoable
        self._mode = mode
        self._where = destination.choose(store, mode)
        self._editor = Editor(store, self._where)
        self._before: dict[str, Entry] = {}  # the entries that change, as they were
        self._after: dict[str, Entry | None] = {}  # those and the new ones, as they will be
        self._secrets: list[str] = []

    @property
    def ids(self) -> list[str]:
        return list(self._after)

    def bring_back(self, entry: Entry) -> None:
        """Add an entry that was in the files before, as it was."""
        self._after[entry.id] = entry

    def add(self, entry: Entry, *, copied_from: Sequence[Entry] = ()) -> Entry:
        """File a new entry where its `file`, `section` and `is_cold` say."""
        entry = self._admit(entry)
        admission.check_copied_text(entry, copied_from)
        if self.store.principal and self.store.index.is_taken(entry.id):
            # The copy would have a say in the status of an entry that may not be the principal's.
            self.store.require_everything(f"reuse the id {entry.id}")
        self._after[entry.id] = entry
        return entry

    def replace(self, old: Entry, new: Entry | None) -> None:
        """Put `new` in the place of every copy of `old`. It moves if it belongs elsewhere."""
        self.require_grant(old)
        if not old.file.is_writable:
            raise MemloopError(
                f"{old.id} is in {old.file}, which memloop never rewrites; edit it by hand"
            )
        is_first_change = old.id not in self._after
        if new and new.text == old.text:
            text = self._text_as_typed(old, new) if is_first_change else new.text
            new = self._admit(replace(new, text=text), keeps_text=True)
        elif new:
            new = self._admit(new)
        if is_first_change:
            self._before[old.id] = old
        self._after[old.id] = new

    def retire(self, entry: Entry, action: Action, detail: str = "") -> None:
        twins = [] if action is Action.ARCHIVED else self._twins(entry)
        for each in [entry, *(twin for twin in twins if twin.id not in self._after)]:
            self.replace(each, each.with_event(self.event(action, detail)).in_archive())

    def supersede(self, old: Entry, new: Entry, reason: str = "") -> None:
        admission.check_correction(old, new)
        if old.status in WITHDRAWN:
            self.require_grant(old)
            self.notes.append(f"{old.id} was already {old.status}; see `memloop trace {old.id}`.")
            return
        self.retire(old, Action.SUPERSEDED, f"by {new.id}: {reason}" if reason else f"by {new.id}")
        self.notes.append(f"Superseded {old.id}: {plain.shorten(plain.one_line(old.text), 80)}")

    def event(self, action: Action | str, detail: str = "") -> Event:
        return Event(action, self.now, self.store.author, detail)

    def require_grant(self, entry: Entry) -> None:
        if grant := self.store.grant:
            grant.require_write(entry.scope)

    def as_typed(self, entry: Entry) -> Entry:
        """Return an entry with its text as typed. The index has it without what may be secrets."""
        return replace(entry, text=self._editor.text_as_typed(entry))

    def text(self, file: MemoryFile) -> str:
        """Return the whole text of a file, for an edit that is not about entries."""
        return plain.decode(self._editor.read(file) or b"", file.name)

    def set_text(self, file: MemoryFile, text: str) -> None:
        self.store.require_everything(f"rewrite {file}")
        self._editor.set(file, text.encode())

    def keep_leftovers(self, file: MemoryFile, text: str, merged_into: str) -> None:
        """Keep what a file has besides its entries, when only those are taken from it."""
        known = merged_into + "\n" + templates.blank_page(file, self.store.schema)
        self.notes += leftovers.keep(self.store.folder, file, text, known)

    def share_whole(self, file: MemoryFile) -> None:
        """Move a private file's text, without its secrets, to the end of the team's."""
        ours = self.text(file)
        secrets = typed_secrets.secrets_in_page(read_page(file, ours))
        self._secrets += [secret.kind for secret in secrets]
        ours = without(ours, secrets)
        theirs = self.text(file.public)
        self.set_text(file.public, ours if theirs in ("", ours) else f"{theirs.rstrip()}\n\n{ours}")
        self._editor.set(file, None)

    def fold(self, overlays: Sequence[MemoryFile]) -> None:
        """Move what these files hold to the usual ones, and remove them."""
        facts = self.store.index.facts
        readable = [file for file in overlays if file in facts and not facts[file].problems]
        for file in readable:  # first, so that no entry is taken to stay in one
            self._editor.set(file, None)
        for entry in self.store.index.with_copy_in(readable):
            if entry.id not in self._after:
                self.replace(entry, self.store.index.as_settled(entry))

    def attach_patch(self, record: Entry, diff: str, *, is_shared: bool | None = None) -> None:
        """Keep a change's diff as a part of this write, so that `undo` takes it back too."""
        if is_shared is None:
            is_shared = bool(self.store.setting("share_patches"))
        is_personal = record.is_personal or not is_shared
        usual = patches.file_for(self.store.folder, record.patch, is_personal=is_personal)
        file = self._where.file_for(usual)
        if file.is_held:  # nothing moves a patch on from there, so it is not the team's
            file = files.held(files.patch(record.patch, is_personal=True))
        if self._editor.read(file) is None:
            self._editor.set(file, patches.pack(diff))

    def finish(self) -> list[commit.Replacement]:
        self._keep_single_seats()
        self._keep_lists_with_their_leads()
        self._fold_what_waits()
        if not self._undoable:  # or else the record could come back without its patch
            self._drop_unused_patches()
        self._part_from_rivals()
        for id, entry in self._after.items():
            if id in self._before:
                self._editor.replace(self._before[id], entry)
            elif entry:
                self._editor.add(entry)
        changed = filter(None, map(self._after.get, self._before))
        return self._editor.replacements(destination.branch_file_title(changed))

    def results(self, entries: Sequence[Entry] = (), repeats: Collection[str] = ()) -> Results:
        """Return the entries as they now read, with the notes on the list and its first result."""
        found = Results(notes=self.notes)
        if self._secrets:
            kinds = ", ".join(sorted(set(self._secrets)))
            found.notes.insert(
                0, f"Redacted {plain.count(len(self._secrets), 'secret')} ({kinds})."
            )
        for entry in entries:
            notes = [] if found else list(found.notes)
            as_read = self.store.index.exact(entry.id) or entry
            found.append(Result(as_read, notes=notes, was_there=entry.id in repeats))
        return found

    def result(self, entry: Entry) -> Result:
        return self.results([entry])[0]

    def _fold_what_waits(self) -> None:
        """Move branch files and held writes into the usual files, if this write may do that."""
        folder = self.store.folder
        folds = destination.folds_branch_files(self.store, self._mode)
        if folds and (pending := folder.pending()) and self._where.can_write(files.MEMORY):
            self.fold(pending)
            self.notes.append(
                f"Folded {plain.count(len(pending), 'file')} from pending/ into the team's files; "
                "commit that by itself, and merge it soon."
            )
        is_asked_for = self._undoable and not self.store.principal  # unlike a hook's own write
        if is_asked_for and self._where.can_write(files.CONTEXT) and fs.is_writable(folder.held):
            self.fold(folder.held_pages())

    def _twins(self, entry: Entry) -> list[Entry]:
        """List the entries that say the same to the same readers, as when two branches saved it."""
        alike = self.store.index.having(Term.GIST, [rows.gist(entry.text)], CURRENT_NOTES)
        return [
            other
            for other in alike
            if other.id != entry.id and other.substance == entry.substance and not other.is_typed
            if (other.section, other.usual_file) == (entry.section, entry.usual_file)
        ]

    def _text_as_typed(self, old: Entry, new: Entry) -> str:
        """Return a moved entry's text as it is, unless that would hand the team a secret."""
        text = self._editor.text_as_typed(old)
        if old.file.is_for_team or not self._editor.file_for_change(old, new).is_for_team:
            return text
        if new.has_no_secret:
            return without_private(text)
        text, secrets = redact(text)
        self._secrets += secrets
        return text

    def _part_from_rivals(self) -> None:
        """Write down the id of each rival, or it would share the other version's new fate."""
        index = self.store.index
        for id in list(self._before):
            copies = index.copies_of(id)
            if any(copy.id == id and copy.is_rival for copy in copies):
                continue
            for copy in copies:
                rival = index.exact(copy.id) if copy.is_rival and copy.file.is_writable else None
                if rival and rival.id not in self._after:
                    self._before[rival.id] = rival
                    self._after[rival.id] = self.as_typed(index.as_settled(rival))

    def _keep_lists_with_their_leads(self) -> None:
        """Keep a sentence with its list: it neither leaves the list behind, nor outlasts it."""
        index = self.store.index
        leaving = [e for id, e in self._before.items() if e.is_typed and self._leaves(id)]
        for old in leaving:
            staying = [e for e in lists.introduced_by(index, old) if not self._leaves(e.id)]
            admission.check_lead_may_leave(old, [entry for entry in staying if not entry.is_lead])
        self._archive_emptied_leads(leaving)

    def _archive_emptied_leads(self, leaving: list[Entry]) -> None:
        index = self.store.index
        last_of_each_place = {entry.key_of(entry.context): entry for entry in leaving}
        leads = [lead for e in last_of_each_place.values() for lead in lists.leads_of(index, e)]
        for lead in sorted(distinct(leads), key=lambda lead: -len(lead.context)):
            is_alone = all(self._leaves(e.id) for e in lists.introduced_by(index, lead))
            if is_alone and lead.id not in self._after and is_only_an_opening(lead.text):
                self.retire(lead, Action.ARCHIVED)

    def _leaves(self, id: str) -> bool:
        if id not in self._before or self._before[id].is_cold:
            return False
        new = self._after[id]
        return new is None or new.is_cold or new.section != self._before[id].section

    def _admit(self, entry: Entry, *, keeps_text: bool = False) -> Entry:
        entry, secrets = cleaned(entry, keeps_text=keeps_text)
        self.require_grant(entry)
        self._secrets += secrets
        return entry

    def _keep_single_seats(self) -> None:
        """Have a newer arrival supersede what is in a section that holds one entry."""
        schema = self.store.schema
        arrivals = defaultdict(list)
        for id, entry in self._after.items():
            seat = admission.single_seat(entry, schema)
            if entry and seat and seat != admission.single_seat(self._before.get(id), schema):
                arrivals[seat].append(entry)
        for seat, arrived in arrivals.items():
            if seated := self._still_seated(seat):
                self._settle_seat(seated, arrived)

    def _still_seated(self, seat: tuple[str, str]) -> list[Entry]:
        """List the entries that were there before this write, and that it leaves there."""
        section, scope = seat
        seated = []
        for entry in self.store.index.select(replace(CURRENT_NOTES, sections=(section,))):
            after = self._after.get(entry.id, entry)
            if (
                entry.scope == scope
                and after
                and admission.single_seat(after, self.store.schema) == seat
            ):
                seated.append(after)
        return admission.replaceable(seated)

    def _settle_seat(self, seated: list[Entry], arrived: list[Entry]) -> None:
        newest = max(arrived, key=lambda entry: entry.last_touched)
        if newest.last_touched < seated[0].time:  # as from an old backup
            for entry in arrived:
                self.supersede(entry, seated[0])
            return
        links = dict.fromkeys([*newest.supersedes, *(entry.id for entry in seated)])
        self._after[newest.id] = replace(newest, supersedes=tuple(links))
        for entry in seated:
            self.supersede(entry, newest)

    def _drop_unused_patches(self) -> None:
        kept = {entry.patch for entry in self._after.values() if entry}
        for digest in {entry.patch for entry in self._before.values()} - kept - {""}:
            users = self.store.index.having(Term.PATCH, [digest])
            if all(user.id in self._before for user in users):
                for file in patches.places(self.store.folder, digest):
                    self._editor.set(file, None)


def _which_memory(folder: Folder) -> list[str]:
    if folder.is_user:
        return ["This is your own memory, which reaches every project. It is not in git."]
    if locate.above(folder):
        return [
            f"This is the memory of {os.path.relpath(folder.project, folder.top)}, the nearest."
        ]
    return []


def _warnings(store: Store, changes: list[commit.Replacement], is_new: bool) -> list[str]:
    folder = store.folder
    changed = [change.file for change in changes]
    found = []
    if is_new and folder.checkout and Checkout.around(os.path.dirname(folder.checkout.top)):
        found.append(f"This made a new memory in {folder.team}, apart from the outer repository's.")
    is_personal = any(file.layer.has_spare_copy for file in changed)
    if is_personal and (warning := local.tracking_warning(folder)):
        found.append(f"{warning}.")
    pages = [file for file in changed if file.is_writable]
    if any(file.is_held and file.is_for_team and folder.has(file) for file in pages):
        found.append(
            "The sandbox keeps this from the team's files until the next write outside it."
        )
    if any(file.is_shared for file in pages):
        found.append(destination.branch_files_notice(store))
        is_adding = any(c.file.role is FileRole.PENDING and c.old is None for c in changes)
        if is_adding and folder.checkout:
            found.append("That is a new file, which `git commit -a` would miss; `git add` it.")
    return list(filter(None, found))


def _fill_if_blank(folder: Folder) -> None:
    if (
        not folder.pages()
        and not folder.has(folder.schema_file)
        and fs.is_writable(folder.personal)
    ):
        from memloop.store import create  # this loads the YAML parser

        create.fill(folder)
