from __future__ import annotations

from collections.abc import Sequence

from memloop.anchors import fingerprints
from memloop.anchors.staleness import Staleness
from memloop.model.anchor import Anchor, Freshness
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.records import replace
from memloop.results import Results
from memloop.store.store import Store
from memloop.store.write import Write, writing


def confirm(store: Store, ids: str | Sequence[str], *, no_secret: bool = False) -> Results:
    """Record that entries are still true: anchor them anew, and let their disputes stand.

    With `no_secret`, record only that they hold no secret, whatever they look like.
    """
    with writing(store, "confirm") as write:
        entries = store.index.get_all(ids)
        for entry in entries:
            if no_secret:
                write.replace(entry, replace(entry, has_no_secret=True))
            else:
                write.replace(entry, _confirmed(write, entry, {named.id for named in entries}))
    return write.results(entries)


def _confirmed(write: Write, entry: Entry, named: set[str]) -> Entry:
    anchors = _anchored_anew(write, entry)
    opponents = [dispute.other for dispute in write.store.index.disputes_of(entry.id)]
    # Naming an opponent, or confirming changed code, says nothing about the other opponents.
    if named.intersection(opponents) or anchors != entry.anchors:
        opponents = [other for other in opponents if other in named]
    for other in opponents:
        if other not in named:
            write.notes.append(
                f"{entry.id} and {other} both stand; if {other} is wrong, retract it."
            )
    earlier = (event for event in entry.history if event.action is not Action.CONFIRMED)
    return replace(
        entry,
        anchors=anchors,
        compatible_with=(*entry.compatible_with, *opponents),
        history=(*earlier, write.event(Action.CONFIRMED)),
    )


def _anchored_anew(write: Write, entry: Entry) -> tuple[Anchor, ...]:
    anchors = []
    for verdict in Staleness(write.store).verdicts(entry):
        old = verdict.anchor
        if verdict.freshness is Freshness.GONE:
            write.notes.append(f"{entry.id} is no longer anchored to {old.target}, which is gone.")
        else:
            fingerprint = fingerprints.of_file(write.store.folder, verdict.path, old.symbol)
            anchors.append(Anchor(verdict.path, old.symbol, fingerprint))
    return tuple(anchors)
