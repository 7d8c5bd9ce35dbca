"""Export everything, and import a backup or another tool's store."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memloop import libraries
from memloop.disk import files, patches, sharing
from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.entry import Entry
from memloop.importers import backup
from memloop.importers.haul import Haul
from memloop.ops.anchors import fingerprint
from memloop.store.intake import cleaned
from memloop.store.store import Store
from memloop.text.redact import scrub

if TYPE_CHECKING:
    from memloop.store.write import Write

Progress = Callable[[str, int, int], None]
_OWN_ENTRIES = f"kind IN ('note', 'checkpoint', 'change') AND file IN {names.WRITABLE}"


def export(store: Store) -> dict[str, Any]:
    """Everything, personal entries and patches included, as data for JSON."""
    for problem in store.problems():
        if "doctor --fix" not in problem:
            raise MemloopError(f"the export would be incomplete: {problem}")
    entries = store.index.select(_OWN_ENTRIES)[::-1]
    diffs = {entry.patch: patches.read(store.folder, entry.patch) for entry in entries}
    topics = [] if store.principal else filter(names.is_topic, store.folder.pages())
    return {
        "format": backup.FORMAT,
        "version": backup.VERSION,
        "schema": "" if store.principal else _text(store, names.SCHEMA),
        "pinned": _text(store, names.PINNED),
        "entries": list(map(backup.record, entries)),
        "topics": {name: _text(store, name) for name in topics},
        "patches": {name: diff for name, diff in diffs.items() if diff is not None},
    }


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
    """Merge a backup or another tool's store by id. With `replace`, make the memory equal to a backup."""
    libraries.provide()
    from memloop.importers import detect

    haul = detect.load(Path(path).expanduser().absolute(), store.folder, store.schema, project, team=team)
    if replace and haul.tool != "memloop":
        raise MemloopError("--replace works only with a memloop export; leave it out")
    if dry_run:
        return _Plan(store, haul, replace, progress).summary(notes=["Dry run: nothing was written."])
    with store.write("import") as write:
        plan = _Plan(store, haul, replace, progress)
        plan.carry_out(write)
    return plan.summary(write.result().notes)


class _Plan:
    def __init__(self, store: Store, haul: Haul, replace: bool, progress: Progress | None) -> None:
        self._store, self._haul, self._progress = store, haul, progress
        self.added: list[Entry] = []
        self.updated: list[tuple[Entry, Entry]] = []
        self.unchanged = 0
        present = {entry.id: entry for entry in store.index.select(_OWN_ENTRIES)}
        for entry in sorted(haul.entries.values(), key=lambda entry: "" if haul.tool == "memloop" else entry.time):
            self._sort(entry, present.pop(entry.id, None), replace)
        self.removed = list(present.values()) if replace else []
        self.texts = self._texts(replace)

    def carry_out(self, write: Write) -> None:
        from memloop.changes.diff import made_safe

        store, folder = self._store, self._store.folder
        for name, text in self.texts.items():
            write.set_text(name, text)
        for done, entry in enumerate(self.added, start=1):
            # An anchor from another tool has no fingerprint, so the code as it is now becomes the baseline.
            prints = {a: mark or fingerprint(folder, *a.split("#", 1)) for a, mark in entry.prints.items()}
            write.add(entry.but(prints=prints))
            if self._progress:
                self._progress("Importing", done, len(self.added))
        for old, new in [*self.updated, *((entry, None) for entry in self.removed)]:
            write.replace(old, new)
        for entry in self._haul.entries.values():
            if entry.patch in self._haul.patches and patches.read(folder, entry.patch) is None:
                diff = made_safe(folder, self._haul.patches[entry.patch].encode().splitlines(keepends=True))
                patches.write(folder, entry.patch, diff, shared=store.shares_patch_of(entry))

    def summary(self, notes: list[str]) -> dict[str, Any]:
        if self._haul.tool != "memloop" and self.added and all(entry.is_personal for entry in self.added):
            notes.append("These are personal. To share them, `memloop undo` and import with --team.")
        return {
            "source": self._haul.tool,
            "added": len(self.added),
            "updated": len(self.updated),
            "removed": len(self.removed),
            "unchanged": self.unchanged,
            "by_file": dict(Counter(entry.file for entry in self.added)),
            "files": list(self.texts),
            "skipped": self._haul.skipped,
            "notes": notes,
        }

    def _sort(self, new: Entry, old: Entry | None, replace: bool) -> None:
        if old is None:
            self.added.append(new)
            return
        ours, theirs = _written(old), _written(new)
        went_on = len(theirs.history) > len(ours.history) and theirs.history[: len(ours.history)] == ours.history
        if (replace and backup.record(ours) != backup.record(theirs)) or (went_on and ours.text == theirs.text):
            self.updated.append((old, new))
        elif ours.text.split() != theirs.text.split():
            self._haul.skip(new.id, "its text differs here, and this version was kept")
        else:
            self.unchanged += 1

    def _texts(self, replace: bool) -> dict[str, str]:
        from memloop.format import schema_yaml
        from memloop.store.create import template

        store, haul, texts = self._store, self._haul, {}
        pinned, ours = scrub(haul.pinned), _text(store, names.PINNED)
        if pinned.strip() not in ours or (replace and pinned and pinned != ours):
            texts[names.PINNED] = pinned if replace or not ours else f"{ours.rstrip()}\n\n{pinned}"
        is_new = not store.folder.exists or sharing.state(store.folder) == "unused"
        if haul.schema and (replace or is_new) and haul.schema != _text(store, names.SCHEMA):
            schema_yaml.parse(haul.schema, template(names.SCHEMA))
            texts[names.SCHEMA] = scrub(haul.schema)
        for name, body in haul.topics.items():
            if store.folder.read(name) is None:
                texts[name] = scrub(body)
            elif _text(store, name) != body:
                haul.skip(name, "a topic file is never rewritten")
        return texts


def _written(entry: Entry) -> Entry:
    """As it would be stored, without what is worked out on reading."""
    return cleaned(entry)[0].but(status="", date="")


def _text(store: Store, name: str) -> str:
    return scrub(files.decode(store.folder.read(name) or b"", name))
