"""Write a backup, or take in one, another tool's notes, or all that the project has already."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import Any

from memloop import state
from memloop.anchors import fingerprints
from memloop.base import MemloopError, Progress
from memloop.base import replace as replaced
from memloop.changes import diff
from memloop.disk import templates
from memloop.format import schema_yaml
from memloop.history import History, discovery
from memloop.importers import backup, detect, nearby
from memloop.importers.result import ImportResult, past_the_room
from memloop.model import Entry, FileRole, MemoryFile, fields, files
from memloop.model.entry import typed_ones_as_written
from memloop.ops.history_import import history_import
from memloop.safekeeping import sharing
from memloop.safekeeping.sharing import Sharing
from memloop.secrets.redact import scrub
from memloop.store import Store, patches, size
from memloop.store.admission import cleaned
from memloop.store.destination import Destination
from memloop.store.write import Write, writing
from memloop.text import plain

_SECONDS_TO_COUNT = 60
_ROOM_FOR_HEADINGS = 200


def export(store: Store) -> dict[str, Any]:
    """Return everything, personal entries and patches included, as data for JSON."""
    for problem in store.problems():
        if problem.is_unread:
            raise MemloopError(f"the export would be incomplete: {problem.message}")
    folder = store.folder
    entries = typed_ones_as_written(store.index.select(backup.ENTRIES)[::-1])
    diffs = {entry.patch: patches.read(folder, entry.patch) for entry in entries}
    # The schema and topic files have no scope, so a principal gets neither.
    schema = "" if store.principal else scrub(folder.text(folder.schema_file))
    whole_files = _whole_files(store)
    pinned = whole_files.pop(files.PINNED, "")
    return {
        "format": backup.FORMAT,
        "version": backup.VERSION,
        "user": folder.is_user,
        "schema": schema,
        "pinned": pinned,
        "entries": list(map(backup.record, entries)),
        "topics": {file.name: text for file, text in whole_files.items()},
        "private_files": _private_whole_files(store),
        "patches": {digest: diff for digest, diff in diffs.items() if diff is not None},
    }


def _whole_files(store: Store) -> dict[MemoryFile, str]:
    """Read the pinned file and the topic files. A private one goes after the team's."""
    found: dict[MemoryFile, str] = {}
    for file in store.folder.pages():
        if file.role is FileRole.PINNED or (file.role is FileRole.TOPIC and not store.principal):
            earlier = found.get(file.public)
            text = scrub(store.folder.text(file))
            found[file.public] = f"{earlier}\n{text}" if earlier else text
    return found


def _private_whole_files(store: Store) -> list[str]:
    private = [file for file in store.folder.pages() if file.is_private]
    return [file.public.name for file in private if not file.is_writable]


def import_from(
    store: Store,
    path: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    replace: bool = False,
    project: str = "",
    team: bool = False,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Merge a backup or another tool's store by id. `replace` makes the memory equal a backup."""
    source = Path(path).expanduser().absolute()
    if detect.is_transcript(source):
        return _to_history(store, source, dry_run, progress)
    found = detect.load(source, store.folder, store.schema, project, team=team)
    if replace and found.tool != "memloop":
        raise MemloopError("--replace works only with a memloop export; leave it out")
    if found.is_users_own and not (store.folder.is_user or team):
        raise MemloopError("this is your every-project memory; add --user, or --team to share it")
    if dry_run:
        return _Plan(store, found, replace).summary(["Dry run: nothing was written."])
    with writing(store, "import") as write:
        plan = _Plan(store, found, replace)
        plan.carry_out(write, progress)
    return plan.summary(write.results().notes)


def _to_history(
    store: Store, source: Path, dry_run: bool, progress: Progress | None
) -> dict[str, Any]:
    summary = _Plan(store, ImportResult("transcripts"), False).summary([])
    if dry_run:
        return {**summary, "notes": ["Dry run: these would go to history, and be no entries."]}
    done = history_import(store, source, progress=progress)
    skipped = [
        {"record": plain.count(count, "session"), "why": why}
        for why, count in done.pop("skipped").items()
    ]
    notes = ["These are sessions, so they went to history; `memloop history` lists them."]
    if source.is_dir() and any(source.rglob("*.md")):
        notes.append("The Markdown below that folder was left; name its own folder to import it.")
    return {**summary, **done, "skipped": skipped, "notes": notes}


class _Plan:
    def __init__(self, store: Store, found: ImportResult, replaces: bool) -> None:
        self._store = store
        self._found = found
        self._replaces = replaces
        self._added: list[Entry] = []
        self._updated: list[tuple[Entry, Entry]] = []
        self._unchanged = 0
        self._texts: dict[MemoryFile, str] = {}

        present = {entry.id: entry for entry in store.index.select(backup.ENTRIES)}
        incoming = list(found.entries.values())
        if not found.is_backup:  # which is in order already
            incoming.sort(key=lambda entry: "" if entry.is_typed else entry.time)
        for entry in incoming:
            self._plan_entry(entry, present.pop(entry.id, None))
        self._archived = 0 if found.is_backup else self._keep_within_limit()
        self._removed = list(filter(self._may_remove, present.values())) if replaces else []
        self._plan_pinned()
        self._plan_schema()
        self._plan_topics()

    def carry_out(self, write: Write, progress: Progress | None) -> None:
        folder = self._store.folder
        for file, text in self._texts.items():
            write.set_text(file, text)
        for done, entry in enumerate(self._added, start=1):
            write.add(self._with_fingerprints(entry))
            if progress:
                progress("Importing", done, len(self._added))
        for old, new in self._updated:
            write.replace(old, new)
        for old in self._removed:
            write.replace(old, None)
        for entry in self._found.entries.values():
            if entry.patch in self._found.patches and patches.read(folder, entry.patch) is None:
                lines = self._found.patches[entry.patch].encode().splitlines(keepends=True)
                write.attach_patch(entry, diff.made_safe(folder, lines))

    def summary(self, notes: list[str]) -> dict[str, Any]:
        if self._archived:
            notes.append(
                f"{self._archived:,} went to the archive so that MEMORY.md stays within its limit; "
                "they are still found."
            )
        if any(entry.file.is_private for entry in self._added):
            notes.append("It has private entries, so private mode is on until `init --shared`.")
        all_personal = self._added and all(entry.is_personal for entry in self._added)
        if all_personal and not self._found.is_backup:
            notes.append(
                "These are personal. To share them, `memloop undo` and import with --team."
            )
        return {
            "source": self._found.tool,
            "added": len(self._added),
            "updated": len(self._updated),
            "removed": len(self._removed),
            "unchanged": self._unchanged,
            "by_file": dict(Counter(entry.file.name for entry in self._added)),
            "files": [file.name for file in self._texts],
            "skipped": self._found.skipped,
            "notes": notes,
        }

    def _keep_within_limit(self) -> int:
        """Send to the archive what MEMORY.md has no room for, and count that."""
        room = self._store.setting("trigger_chars") - size.memory_chars(self._store)
        if not self._store.folder.exists:
            room -= _ROOM_FOR_HEADINGS
        hot = [entry for entry in self._added if entry.file == files.MEMORY and not entry.is_cold]
        left_out = {entry.id for entry in past_the_room(hot, room)}
        self._added = [e.in_archive() if e.id in left_out else e for e in self._added]
        return len(left_out)

    def _may_remove(self, entry: Entry) -> bool:
        """Tell whether an entry may be removed. Private mode takes nothing from the team."""
        copies = self._store.index.copies_of(entry.id) if self._store.folder.is_private else []
        return not any(copy.file.is_shared for copy in copies)

    def _plan_entry(self, new: Entry, old: Entry | None) -> None:
        if old is None:
            self._added.append(new)
            return
        ours, theirs = _as_stored(old), _as_stored(new)
        differs = fields.to_json(ours) != fields.to_json(theirs)
        if (self._replaces and differs) or _continues(theirs, ours):
            self._updated.append((old, new))
        elif ours.text.split() != theirs.text.split():
            self._found.skip(new.id, "its text differs here, and this version was kept")
        else:
            self._unchanged += 1

    def _plan_pinned(self) -> None:
        theirs = scrub(self._found.pinned)
        file = self._file_for(files.PINNED)
        ours = self._text(file)
        if not theirs.strip() or theirs == ours:
            return
        if self._replaces or not ours:
            self._texts[file] = theirs
        elif theirs.strip() not in ours:
            self._texts[file] = f"{ours.rstrip()}\n\n{theirs}"

    def _plan_schema(self) -> None:
        theirs = self._found.schema
        is_new = sharing.state(self._store.folder) in (Sharing.NOT_CREATED, Sharing.UNUSED)
        file = self._store.folder.schema_file
        if theirs and (self._replaces or is_new) and theirs != self._text(file):
            schema_yaml.parse(theirs, templates.schema_text())  # a broken one is refused
            self._texts[file] = scrub(theirs)

    def _plan_topics(self) -> None:
        for name, body in self._found.topics.items():
            file = self._file_for(files.named(name))
            if self._store.folder.read(file) is None:
                self._texts[file] = scrub(body)
            elif self._text(file) != scrub(body):
                self._found.skip(name, "a topic file is never rewritten")

    def _file_for(self, usual: MemoryFile) -> MemoryFile:
        was_private = usual.name in self._found.private_files
        return Destination(self._store.folder).file_for(
            files.private(usual) if was_private else usual
        )

    def _with_fingerprints(self, entry: Entry) -> Entry:
        """Fingerprint the code as it is now, for another tool's anchors, which have none."""
        anchors = []
        for anchor in entry.anchors:
            if not anchor.fingerprint:
                now = fingerprints.of_file(self._store.folder, anchor.path, anchor.symbol)
                anchor = replaced(anchor, fingerprint=now)
            anchors.append(anchor)
        return replaced(entry, anchors=tuple(anchors))

    def _text(self, file: MemoryFile) -> str:
        return scrub(self._store.folder.text(file))


def _as_stored(entry: Entry) -> Entry:
    stored, _ = cleaned(entry)
    # These tell how it came to be written where it is, and not what it says.
    stored = replaced(stored, date="", is_item=False, is_unstamped=False, earlier_wordings=())
    return replaced(stored, file=entry.usual_file)


def _continues(later: Entry, earlier: Entry) -> bool:
    known = len(earlier.history)
    has_more = len(later.history) > known and later.history[:known] == earlier.history
    return has_more and later.text == earlier.text


def _would_change(summary: dict[str, Any]) -> bool:
    return any(summary[name] for name in ("added", "updated", "files"))


def import_found(
    store: Store, *, dry_run: bool, team: bool, progress: Progress | None
) -> dict[str, Any]:
    """Take in all that the project has already: its past sessions, and other tools' notes."""
    imports = []
    for find in nearby.importable(store.folder):
        try:
            done = import_from(store, find.path, dry_run=dry_run, team=team, progress=progress)
        except MemloopError as error:  # the others may still be wanted
            done = {"error": str(error)}
        if not (dry_run and done.get("unchanged") and not _would_change(done)):
            imports.append({"what": find.what, "path": find.path, **done})
    past = 0
    if store.uses_history and dry_run:
        past, _ = discovery.count_unrecorded(
            History(store.folder), state.current_session_id(), _SECONDS_TO_COUNT
        )
    elif store.uses_history:
        past = history_import(store, progress=progress)["added"]
    if not dry_run and store.prepare():
        state.ProjectLog(store.folder).first_time("import")  # so that no start offers it
    return {"sessions": past, "imports": imports}
