from __future__ import annotations

from memloop.anchors import tracking
from memloop.anchors.staleness import CAN_GO_STALE, Staleness
from memloop.model.anchor import Verdict
from memloop.model.entry import Entry
from memloop.results import Result, Results
from memloop.store.store import Store


def stale(store: Store) -> Results:
    """The current entries whose code has changed or gone, with `why` and the `commits` to blame."""
    Staleness(store, seconds=10).follow_renames()
    staleness = Staleness(store)
    found = Results()
    for entry in store.index.select(CAN_GO_STALE):
        verdicts = staleness.verdicts(entry)
        for verdict in verdicts:
            if verdict.is_renamed and not verdict.is_stale:
                target = verdict.anchor.target
                found.notes.append(f"{entry.id} is still fresh: followed {target}{_now(verdict)}.")
        if changed := [verdict for verdict in verdicts if verdict.is_stale]:
            found.append(_explained(store, entry, changed))
    return found


def _explained(store: Store, entry: Entry, verdicts: list[Verdict]) -> Result:
    reasons = []
    commits = []
    for verdict in verdicts:
        reasons.append(f"{verdict.anchor.target} {verdict.freshness}{_now(verdict)}")
        commits += tracking.responsible(store.folder, verdict, since=entry.time)
    return Result(entry, why="; ".join(reasons), commits=tuple(dict.fromkeys(commits)))


def _now(verdict: Verdict) -> str:
    return f" (now {verdict.path})" if verdict.is_renamed else ""
