"""What must be said of an entry wherever it is shown: that it is stale, moved, old or overtaken."""

from __future__ import annotations

import os
from zlib import crc32

from memloop.anchors.staleness import Staleness
from memloop.disk import checkout, fs
from memloop.model.entry import STILL_TRUE, Entry
from memloop.model.files import MemoryFile
from memloop.model.sections import Role
from memloop.records import replace
from memloop.results import Result, Results
from memloop.store.store import Store
from memloop.text import dates

_OLD_DAYS = 90
_MAX_BYTES = 500_000


_SECONDS_FOR_ANCHORS = 60
_SECONDS_FOR_ANCHORS_QUICKLY = 0.6


class Ages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = store.folder
        self._days: dict[MemoryFile, dict[str, str]] = {}

    def if_old(self, entry: Entry) -> str:
        """Return the month in which an undated entry was written, if that is long ago."""
        if entry.date or entry.is_cold:
            return ""
        if entry.file not in self._days:
            self._days[entry.file] = self._of_file(entry.file)
        days = self._days[entry.file]
        day = days.get(_digest(entry.text.partition("\n")[0])) or days.get("")
        return day[:7] if day and day < dates.days_from_now(-_OLD_DAYS) else ""

    def _of_file(self, file: MemoryFile) -> dict[str, str]:
        """Date each line, by its digest. The empty key has the file's day, and no line is newer."""
        path = self._folder.location(file)
        if not os.path.isfile(path):
            return {}
        found = {"": dates.moment(os.path.getmtime(path))[:10]}
        if file.is_shared and self._folder.checkout and os.path.getsize(path) <= _MAX_BYTES:
            name, key = f"ages of {file}", fs.signature(path)
            found.update(self._store.index.remembered(name, key, lambda: _blamed(path)))
        return found


def _blamed(path: str) -> dict[str, str]:
    from memloop import git

    return {_digest(line): day for line, day in git.blame(*os.path.split(path))}


def _digest(line: str) -> str:
    """Return the same with or without a bullet, a number or a comment."""
    letters = "".join(filter(str.isalpha, line.partition("<!--")[0]))
    return f"{crc32(letters.encode('utf-8', 'replace')):08x}"


class Marks:
    def __init__(self, store: Store) -> None:
        seconds = _SECONDS_FOR_ANCHORS_QUICKLY if store.quickly else _SECONDS_FOR_ANCHORS
        self.staleness = Staleness(store, seconds)
        self._store = store
        self._ages = Ages(store)

    def on(self, result: Result) -> Result:
        entry = result.entry
        if entry.status not in STILL_TRUE:
            return replace(result, memory=self._store.label)
        verdicts = self.staleness.verdicts(entry)
        moves = [f"{v.anchor.path} is now {v.path}" for v in verdicts if v.is_renamed]
        remarks = [*dict.fromkeys(moves), *self._on_its_age(entry)]
        return replace(
            result,
            memory=self._store.label,
            stale="; ".join(verdict.explanation for verdict in verdicts if verdict.is_stale),
            remarks=tuple(remarks),
        )

    def _on_its_age(self, entry: Entry) -> list[str]:
        if month := self._ages.if_old(entry):
            return [f"written {month}"]
        folder = self._store.folder
        if entry.role is not Role.STATE or not (
            entry.time and folder.checkout and entry.is_current
        ):
            return []
        remarks = []
        if entry.saved_on not in ("", folder.branch):
            remarks.append(f"saved on the branch {entry.saved_on}")
        if checkout.has_commits_since(folder.checkout, entry.time, entry.commit):
            remarks.append("there are commits since")
        return remarks


def marked(store: Store, results: Results) -> Results:
    return Results(map(Marks(store).on, results), more=results.more, notes=results.notes)
