"""Whether anchored code is still what it was, and the marks that say so on an entry."""

from __future__ import annotations

import os
import time

from memloop.base import TYPE_CHECKING, replace
from memloop.disk import fs
from memloop.index import Filter, Term, verdicts
from memloop.model import CURRENT, STILL_TRUE, Anchor, Entry, Result, Results, Role, Verdict
from memloop.places import checkout
from memloop.rules import shortcut
from memloop.store import Store

if TYPE_CHECKING:
    from memloop.anchors.tracking import Tracker

_CAN_GO_STALE = Filter(statuses=CURRENT, on_any_branch=True)

# These keep a session's start quick in a very large memory.
_MOST_FILES = 1000
_MOST_MOVED = 100
_MOST_CHECKED = 300
_SECONDS_FOR_ANCHORS = 60
_SECONDS_FOR_ANCHORS_QUICKLY = 0.6


class Staleness:
    """After `seconds`, nothing more is examined, and the last known verdict stands."""

    def __init__(self, store: Store, seconds: float = 3600) -> None:
        self._store = store
        self._deadline = time.monotonic() + seconds
        self._signatures: dict[str, str] = {}
        self._tracker: Tracker | None = None

    def verdicts(self, entry: Entry) -> list[Verdict]:
        anchors = () if self._store.folder.is_user else entry.dependencies
        return [self._verdict(*verdicts.recall(self._store.index, anchor)) for anchor in anchors]

    def stale_anchors(self, entry: Entry) -> list[Verdict]:
        return [verdict for verdict in self.verdicts(entry) if verdict.is_stale]

    def stale_entries(self) -> list[Entry]:
        """List the current ones, newest first."""
        if self._store.folder.is_user:
            return []
        index = self._store.index
        reached = (self._verdict(*known) for known in verdicts.of_current_entries(index))
        stale = [verdict.anchor for verdict in reached if verdict.is_stale]
        return verdicts.depending_on(index, stale, _CAN_GO_STALE)

    def count(self) -> int:
        """Count the stale entries. Past so many files, a hook leaves the rest to a later check."""
        if self._store.folder.is_user:
            return 0
        index = self._store.index
        known = verdicts.of_current_entries(index, _MOST_CHECKED if self._store.quickly else -1)
        if len(known) < _MOST_CHECKED or not self._store.quickly:
            return len(self.stale_entries())
        self._store.is_behind = True
        return verdicts.count_stale(index, _CAN_GO_STALE)

    def follow_renames(self) -> None:
        """Learn where missing files went, so that their notes, archived ones too, still arrive."""
        index = self._store.index
        anchored = index.term_values(Term.ANCHOR, _MOST_FILES)
        missing = [path for path in anchored if not self._signature_of(path)]
        for entry in index.having(Term.ANCHOR, missing, Filter(statuses=STILL_TRUE), _MOST_MOVED):
            self.verdicts(entry)

    def _verdict(self, known: Verdict, known_signature: str | None) -> Verdict:
        if self._signature(known) == known_signature:
            return known
        if time.monotonic() > self._deadline:
            self._store.is_behind = True
            return known
        verdict = self._examine(known.anchor)
        verdicts.remember(self._store.index, verdict, self._signature(verdict))
        if verdict.path != known.path:
            shortcut.discard(self._store.folder.local)
        return verdict

    def _examine(self, anchor: Anchor) -> Verdict:
        if self._tracker is None:
            from memloop.anchors.tracking import Tracker  # this loads git and the parsers

            self._tracker = Tracker(self._store.folder)
        return self._tracker.examine(anchor)

    def _signature(self, verdict: Verdict) -> str:
        checkout = self._store.folder.checkout
        signatures = list(
            map(self._signature_of, dict.fromkeys([verdict.anchor.path, verdict.path]))
        )
        if checkout and verdict.is_stale and not any(signatures):
            # The file may turn up under another name when git next learns more.
            signatures.append(self._signature_of(os.path.join(checkout.git_dir, "index")))
        return "|".join(signatures)

    def _signature_of(self, path: str) -> str:
        if path not in self._signatures:
            self._signatures[path] = fs.signature(os.path.join(self._store.folder.project, path))
        return self._signatures[path]


class Marks:
    def __init__(self, store: Store) -> None:
        seconds = _SECONDS_FOR_ANCHORS_QUICKLY if store.quickly else _SECONDS_FOR_ANCHORS
        self.staleness = Staleness(store, seconds)
        self._store = store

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
            remarks=remarks,
        )

    def _on_its_age(self, entry: Entry) -> list[str]:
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
