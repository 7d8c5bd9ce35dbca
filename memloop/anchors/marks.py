"""What must be said of an entry wherever it is shown: that it is stale, moved or overtaken."""

from __future__ import annotations

from memloop.anchors.staleness import Staleness
from memloop.model.entry import STILL_TRUE, Entry
from memloop.model.sections import Role
from memloop.places import checkout
from memloop.records import replace
from memloop.results import Result, Results
from memloop.store.store import Store

_SECONDS_FOR_ANCHORS = 60
_SECONDS_FOR_ANCHORS_QUICKLY = 0.6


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
