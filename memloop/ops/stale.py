from __future__ import annotations

from memloop.anchors import tracking
from memloop.anchors.marks import Marks
from memloop.index.filter import Filter
from memloop.index.tables import Term
from memloop.model.entry import CURRENT, Entry
from memloop.records import replace
from memloop.results import Result, Results
from memloop.store.store import Store

_ANCHORED = Filter(statuses=CURRENT, has=Term.ANCHOR, on_any_branch=True)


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
