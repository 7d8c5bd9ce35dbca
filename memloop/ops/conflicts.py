from __future__ import annotations

from collections import defaultdict

from memloop.anchors.marks import marked
from memloop.results import Result, Results
from memloop.store.store import Store


def conflicts(store: Store) -> Results:
    """List the contested entries side by side. The `why` of each names its opponents."""
    reasons = defaultdict(list)
    for dispute in store.index.disputes():
        reasons[dispute.one].append(f"against {dispute.other}: {dispute.why}")
        reasons[dispute.other].append(f"against {dispute.one}: {dispute.why}")
    found = (Result(store.index.get(id), why="; ".join(why)) for id, why in reasons.items())
    return marked(store, Results(found))
