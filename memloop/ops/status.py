from __future__ import annotations

import os
from typing import Any

from memloop import state
from memloop.anchors.staleness import Staleness
from memloop.disk import fs
from memloop.history.records import History
from memloop.index.filter import EVERYTHING
from memloop.model.entry import CURRENT, SAVED_KINDS, Kind
from memloop.model.settings import HOOKS_ARE_OFF
from memloop.ops.brief import summary
from memloop.ops.rules import this_month
from memloop.recall.brief import compose
from memloop.records import replace
from memloop.safekeeping import sharing
from memloop.store.size import memory_chars, over_limits
from memloop.store.store import Store


def status(store: Store) -> dict[str, Any]:
    """Return the state of the memory, as `memloop status --json` gives it."""
    brief = summary(compose(store))
    warnings = [problem.message for problem in store.problems()] + over_limits(store)
    if not store.setting("hooks"):
        warnings.append(HOOKS_ARE_OFF)
    return {
        "folder": store.folder.team,
        "sharing": str(sharing.state(store.folder)),
        "sections": _sections(store),
        "statuses": store.index.count_by_status(),
        "stale": Staleness(store).count(),
        "brief": {name: brief[name] for name in ("budget", "used", "shown", "omitted")},
        # These two are measured over entries that a principal may not see.
        "memory_chars": None if store.principal else memory_chars(store),
        "last_session": None if store.principal else _last_session(store),
        "history": None if store.principal else _history(store),
        "rules": None if store.principal else this_month(store),
        "trigger_chars": store.setting("trigger_chars"),
        "warnings": warnings,
    }


def _sections(store: Store) -> dict[str, dict[str, int]]:
    counted = replace(EVERYTHING, statuses=CURRENT, kinds=(*SAVED_KINDS, Kind.PINNED))
    counts = store.index.count_by_section(counted)
    return {
        name: {"entries": counts.get(name, 0), "max_items": store.schema.section(name).max_items}
        for name in [*(section.name for section in store.schema.sections), *counts]
    }


def _history(store: Store) -> dict[str, Any]:
    history = History(store.folder)
    paths = [history.path(name) for name in fs.files_below(history.place)]
    return {
        "on": bool(store.setting("history")),
        "folder": history.place,
        "sessions": len(history.names),
        "bytes": sum(os.path.getsize(path) for path in paths if os.path.isfile(path)),
    }


def _last_session(store: Store) -> dict[str, Any] | None:
    recent = state.recent_sessions(store.folder, 1)
    if not recent:
        return None
    session = recent[0]
    return {
        "turns": len(session.values("turn")),
        "compactions": len(session.values("compaction")),
        "added": session.added(),
    }
