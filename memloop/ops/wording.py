"""How entries are put to a model: each with its id and its warnings, inside a frame that none can close."""

from __future__ import annotations

from memloop.ops.staleness import Staleness
from memloop.text import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memloop.format.entry import Entry
    from memloop.store.store import Store

_SECONDS_FOR_ANCHORS = 0.6


def framed(introduction: str, body: str) -> str:
    return f"<project-memory>\n{introduction}\n{body.rstrip()}\n</project-memory>"


class Wording:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._staleness = Staleness(store, _SECONDS_FOR_ANCHORS if store.quickly else 60)
        self.stale: set[str] = set()

    def line(self, entry: Entry) -> str:
        """A list item. Later lines are indented, so an entry cannot pass for a heading or another entry."""
        marks = "".join(f"({mark}) " for mark in self._marks(entry))
        label = plain.one_line(plain.for_model(f"{marks}{entry.group}{':' * bool(entry.group)}"))
        text = plain.for_model(f"{label} {entry.text}" if label else entry.text).replace("\n", "\n  ")
        return f"- [{entry.id}] {text}\n"

    def _marks(self, entry: Entry) -> list[str]:
        marks = []
        if entry.status == "contested":
            others = [other for _, other, _ in self._store.index.disputes(entry.id)]
            marks.append(f"contested by {', '.join(others[:3])}")
        elif entry.status != "live":
            marks.append(entry.status)
        if stale := [f"{anchor} {verdict}" for anchor, _, verdict in self._staleness.of(entry) if verdict != "fresh"]:
            self.stale.add(entry.id)
            marks.append(f"stale: {', '.join(stale[:2])}")
        details = [("low confidence", entry.is_doubtful), (f"until {entry.expires}", entry.expires)]
        return marks + [mark for mark, applies in [*details, (f"scope {entry.scope}", entry.scope)] if applies]
