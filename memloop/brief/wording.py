"""How entries are put to a model: with ids and warnings, inside a frame that none can close."""

from __future__ import annotations

from memloop.anchors.staleness import Staleness
from memloop.model.entry import Entry, Status
from memloop.store.store import Store
from memloop.text import plain

_SECONDS_FOR_ANCHORS = 60
_SECONDS_FOR_ANCHORS_QUICKLY = 0.6


def framed(introduction: str, body: str) -> str:
    return f"<project-memory>\n{introduction}\n{body.rstrip()}\n</project-memory>"


class Wording:
    def __init__(self, store: Store) -> None:
        seconds = _SECONDS_FOR_ANCHORS_QUICKLY if store.quickly else _SECONDS_FOR_ANCHORS
        self._store = store
        self._staleness = Staleness(store, seconds)
        self.stale_ids: set[str] = set()  # of the entries worded so far

    def line(self, entry: Entry) -> str:
        """A list item. Its later lines are indented, so it cannot pass for a heading or another."""
        labels = [f"({mark})" for mark in self._marks(entry)]
        if entry.group:
            labels.append(f"{entry.group}:")
        label = plain.one_line(plain.for_model(" ".join(labels)))
        text = plain.for_model(f"{label} {entry.text}").replace("\n", "\n  ")
        return f"- [{entry.id}] {text}\n"

    def _marks(self, entry: Entry) -> list[str]:
        marks = []
        if entry.status is Status.CONTESTED:
            opponents = [dispute.other for dispute in self._store.index.disputes_of(entry.id)]
            marks.append(f"contested by {', '.join(opponents[:3])}")
        elif entry.status is not Status.LIVE:
            marks.append(str(entry.status))
        if stale := self._staleness.stale_anchors(entry):
            self.stale_ids.add(entry.id)
            changes = [f"{verdict.anchor.target} {verdict.freshness}" for verdict in stale[:2]]
            marks.append(f"stale: {', '.join(changes)}")
        if entry.is_doubtful:
            marks.append("low confidence")
        if entry.expires:
            marks.append(f"until {entry.expires}")
        if entry.scope:
            marks.append(f"scope {entry.scope}")
        return marks
