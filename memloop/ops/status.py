"""Sizes, counts, and what memloop added to the context."""

from __future__ import annotations

from typing import Any

from memloop.disk import sessions, sharing
from memloop.format import names
from memloop.index.reader import CURRENT
from memloop.ops import briefing, explaining
from memloop.ops.limits import over_limits
from memloop.ops.staleness import Staleness
from memloop.store.store import Store


def status(store: Store) -> dict[str, Any]:
    """The state of the memory, as `memloop status --json` gives it."""
    index, folder = store.index, store.folder
    counts = index.tally("section", f"{CURRENT} AND kind <> 'topic'")
    limits = {section.name: section.max_items for section in store.schema.sections}
    brief = explaining.summary(briefing.compose(store))
    staleness = Staleness(store)
    anchored = index.anchored()
    return {
        "folder": folder.team,
        "sharing": sharing.state(folder) if folder.exists else "not created",
        "sections": {
            name: {"entries": counts.get(name, 0), "max_items": limits.get(name, 0)} for name in {**limits, **counts}
        },
        "statuses": index.tally("status"),
        "stale": sum(any(verdict != "fresh" for *_, verdict in staleness.of(entry)) for entry in anchored),
        "brief": {name: brief[name] for name in ("budget", "used", "shown", "omitted")},
        # These two are measured over entries that a principal may not see.
        "memory_chars": None if store.principal else index.facts().get(names.MEMORY, {}).get("chars", 0),
        "last_session": None if store.principal else _last_session(store),
        "trigger_chars": store.setting("trigger_chars"),
        "warnings": store.problems() + over_limits(store),
    }


def _last_session(store: Store) -> dict[str, Any] | None:
    for session in sessions.recent(store.folder, 1):
        added: dict[str, dict[str, int]] = {}
        for kind, _, size in (value.partition(" ") for value in session.values("added")):
            tally = added.setdefault(kind, {"times": 0, "chars": 0})
            tally["times"] += 1
            tally["chars"] += int(size) if size.isdecimal() else 0
        return {"turns": len(session.values("turn")), "compactions": len(session.values("compaction")), "added": added}
    return None
