"""Say how a memory stands: its counts, and the entries that need a look."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Any

from memloop.anchors import tracking
from memloop.anchors.staleness import Marks, Staleness, marked
from memloop.base import replace
from memloop.disk import fs
from memloop.history import History
from memloop.index import EVERYTHING, Filter, Term
from memloop.model import CURRENT, Entry, Kind, Result, Results
from memloop.model.entry import SAVED_KINDS
from memloop.model.schema import HOOKS_ARE_OFF
from memloop.ops.brief import summary
from memloop.ops.rules import this_month
from memloop.recall.brief import compose
from memloop.safekeeping import sharing
from memloop.store import Store
from memloop.store.size import memory_chars, over_limits

_ANCHORED = Filter(statuses=CURRENT, has=Term.ANCHOR, on_any_branch=True)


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


def conflicts(store: Store) -> Results:
    """List the contested entries side by side. The `why` of each names its opponents."""
    reasons = defaultdict(list)
    for dispute in store.index.disputes():
        reasons[dispute.one].append(f"against {dispute.other_named}: {dispute.why}")
        reasons[dispute.other].append(f"against {dispute.one}: {dispute.why}")
    found = (Result(store.index.get(id), why="; ".join(why)) for id, why in reasons.items())
    return marked(store, Results(found))


def stale(store: Store, *, diff: bool = False) -> Results:
    """List the current entries whose code has changed or gone, with `why` and `commits`.

    With `diff`, each has what changed too.
    """
    marks = Marks(store)
    marks.staleness.follow_renames()
    found = Results(_explained(store, marks, e, diff) for e in marks.staleness.stale_entries())
    for entry in store.index.select(_ANCHORED):
        for verdict in marks.staleness.verdicts(entry):
            if verdict.is_renamed and not verdict.is_stale:
                followed = f"{verdict.anchor.target} (now {verdict.path})"
                found.notes.append(f"{entry.id} is still fresh: followed {followed}.")
    return found


def _explained(store: Store, marks: Marks, entry: Entry, with_diff: bool) -> Result:
    commits = []
    diffs = []
    for verdict in marks.staleness.stale_anchors(entry):
        commits += tracking.responsible(store.folder, verdict, since=entry.time)
        if with_diff:
            diffs.append(tracking.diff(store.folder, verdict, since=entry.last_touched))
    result = marks.on(Result(entry, commits=[vars(each) for each in dict.fromkeys(commits)]))
    return replace(result, why=result.stale, diff="\n".join(filter(None, dict.fromkeys(diffs))))
