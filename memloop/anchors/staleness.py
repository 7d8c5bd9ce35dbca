"""Whether anchored code is still what it was. A verdict lasts until the file changes."""

from __future__ import annotations

import os
import time

from memloop.disk import fs
from memloop.index import verdicts
from memloop.index.filter import Filter
from memloop.index.tables import Term
from memloop.model.anchor import Anchor, Verdict
from memloop.model.entry import CURRENT, STILL_TRUE, Entry
from memloop.store.store import Store

CAN_GO_STALE = Filter(statuses=CURRENT, has=Term.ANCHOR, on_any_branch=True)

# These keep a session's start quick in a very large memory.
_MOST_FILES = 1000
_MOST_MOVED = 100


class Staleness:
    """After `seconds`, nothing more is examined, and the last known verdict stands."""

    def __init__(self, store: Store, seconds: float = 3600) -> None:
        self._store = store
        self._deadline = time.monotonic() + seconds

    def verdicts(self, entry: Entry) -> list[Verdict]:
        return [self._verdict(anchor) for anchor in entry.anchors]

    def stale_anchors(self, entry: Entry) -> list[Verdict]:
        return [verdict for verdict in self.verdicts(entry) if verdict.is_stale]

    def follow_renames(self) -> None:
        """Learn where missing files went, so that their notes, archived ones too, still arrive."""
        index = self._store.index
        project = self._store.folder.project
        anchored = index.term_values(Term.ANCHOR, _MOST_FILES)
        missing = [path for path in anchored if not os.path.exists(os.path.join(project, path))]
        for entry in index.having(Term.ANCHOR, missing, Filter(statuses=STILL_TRUE), _MOST_MOVED):
            self.verdicts(entry)

    def _verdict(self, anchor: Anchor) -> Verdict:
        known, known_signature = verdicts.recall(self._store.index, anchor)
        signature = self._signature(known)
        if signature == known_signature or time.monotonic() > self._deadline:
            return known
        from memloop.anchors import tracking  # this loads git and the parsers

        verdict = tracking.examine(self._store.folder, anchor)
        if verdict.path != known.path:
            signature = self._signature(verdict)
        verdicts.remember(self._store.index, verdict, signature)
        return verdict

    def _signature(self, verdict: Verdict) -> str:
        folder = self._store.folder
        paths = dict.fromkeys([verdict.anchor.path, verdict.path])
        signatures = [fs.signature(os.path.join(folder.project, path)) for path in paths]
        if folder.checkout and not any(signatures):
            # The file may turn up under another name when git next learns more.
            signatures.append(fs.signature(os.path.join(folder.checkout.git_dir, "index")))
        return "|".join(signatures)
