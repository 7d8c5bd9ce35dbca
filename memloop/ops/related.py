from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from memloop.anchors.marks import marked
from memloop.index.filter import EVERYTHING
from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.ops import trace
from memloop.results import Result, Results
from memloop.search import entries
from memloop.search.similarity import Subject
from memloop.store.store import Store
from memloop.text import dates

_LINK_WEIGHT = 5.0
_ANCHOR_WEIGHT = 3.0
_TAG_WEIGHT = 2.0
_WORDING_WEIGHT = 3.0  # if every word is shared
_MOST_FOR_A_TERM = 50

Tie = tuple[Entry, float, str]  # the other entry, how strong the tie is, and what it is


def related(store: Store, id: str, *, limit: int = 10) -> Results:
    """List an entry's neighbours, nearest first. The `why` of each says what the two share."""
    store = store.holding(id)
    entry = store.index.get(id)
    weights: dict[Entry, float] = defaultdict(float)
    reasons = defaultdict(list)
    for other, weight, why in [*_by_labels(store, entry), *_by_wording(store, entry)]:
        if other.id != entry.id:
            weights[other] += weight
            reasons[other].append(why)
    nearest = sorted(weights, key=lambda other: -weights[other])
    results = (Result(other, why=", ".join(reasons[other])) for other in nearest[:limit])
    return marked(store, Results(results, more=len(nearest[limit:])))


def _by_labels(store: Store, entry: Entry) -> Iterator[Tie]:
    index = store.index
    for linked in trace.earlier(store, entry) + trace.later(store, entry):
        yield linked.entry, _LINK_WEIGHT, linked.why
    for dispute in index.disputes_of(entry.id):
        yield index.get(dispute.other), _LINK_WEIGHT, f"contested: {dispute.why}"
    for path in dict.fromkeys(anchor.path for anchor in entry.anchors):
        for other in index.having(Term.ANCHOR, [path], limit=_MOST_FOR_A_TERM):
            yield other, _ANCHOR_WEIGHT, f"anchor {path}"
    for tag in entry.tags:
        for other in index.having(Term.TAG, [tag.casefold()], limit=_MOST_FOR_A_TERM):
            yield other, _TAG_WEIGHT, f"tag {tag}"


def _by_wording(store: Store, entry: Entry) -> Iterator[Tie]:
    text = dates.undated(entry.text)
    ours = Subject(text)
    for other in entries.ranked(store.index, text[:300].replace('"', " "), EVERYTHING, 20).entries:
        if likeness := ours.likeness(Subject(other.text)):
            yield other, _WORDING_WEIGHT * likeness, "similar wording"
