"""Whether an entry's anchored code is still what it was. Verdicts are kept until the file's stat changes."""

from __future__ import annotations

import os
import sqlite3
import time

from memloop.disk import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memloop.format.entry import Entry
    from memloop.store.store import Store

# These keep a session's start quick in a very large memory.
_MOST_FILES = 1000
_MOST_MOVED = 100


class Staleness:
    """After `seconds`, nothing more is examined, and the last known verdict stands."""

    def __init__(self, store: Store, seconds: float = 3600) -> None:
        self._store, self._deadline = store, time.monotonic() + seconds

    def of(self, entry: Entry) -> list[tuple[str, str, str]]:
        """For each anchor: the anchor, where its file is now, and fresh, changed or gone."""
        return [(anchor, *self._verdict(anchor, saved)) for anchor, saved in entry.prints.items()]

    def follow_renames(self) -> None:
        """Learn where missing files went, archived entries' too, so that their notes still come with them."""
        index, project = self._store.index, self._store.folder.project
        anchored = index.db.execute(f"SELECT DISTINCT term FROM terms WHERE kind = 'anchor' LIMIT {_MOST_FILES}")
        missing = [path for (path,) in anchored if not os.path.exists(os.path.join(project, path))]
        for entry in index.having("anchor", missing, "state IN ('live', 'archived')", _MOST_MOVED):
            self.of(entry)

    def _verdict(self, anchor: str, saved: str) -> tuple[str, str]:
        db, original = self._store.index.db, anchor.partition("#")[0]
        query = "SELECT signature, path, verdict FROM prints WHERE anchor = ? AND saved = ?"
        known, path, verdict = db.execute(query, (anchor, saved)).fetchone() or (None, original, "fresh")
        signature = self._signature(original, path)
        if known == signature or time.monotonic() > self._deadline:
            return path, verdict
        from memloop.ops.tracking import examine

        now, verdict = examine(self._store.folder, anchor, saved)
        signature = signature if now == path else self._signature(original, now)
        try:
            db.execute("REPLACE INTO prints VALUES (?, ?, ?, ?, ?)", (anchor, saved, signature, now, verdict))
        except sqlite3.OperationalError:
            pass  # the index is busy or read-only, so this is worked out again next time
        return now, verdict

    def _signature(self, original: str, path: str) -> str:
        folder = self._store.folder
        marks = [files.signature(os.path.join(folder.project, name)) for name in {original: 0, path: 0}]
        if not any(marks) and folder.checkout:  # it may turn up under another name when git next learns more
            marks.append(files.signature(os.path.join(folder.checkout.git_dir, "index")))
        return "|".join(marks)
