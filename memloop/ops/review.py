"""List the entries that need a look: the contested and the stale."""

from __future__ import annotations

from collections import defaultdict

from memloop.anchors import tracking
from memloop.anchors.marks import Marks, marked
from memloop.index.filter import Filter
from memloop.index.tables import Term
from memloop.model.entry import CURRENT, Entry
from memloop.records import replace
from memloop.results import Result, Results
from memloop.store.store import Store

_ANCHORED = Filter(statuses=CURRENT, has=Term.ANCHOR, on_any_branch=True)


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
