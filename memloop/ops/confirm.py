from __future__ import annotations

from collections.abc import Sequence

from memloop.anchors import finder, fingerprints
from memloop.anchors.staleness import Staleness
from memloop.disk.folder import Folder
from memloop.disk.state import Use
from memloop.model.anchor import MENTIONED, Anchor, Freshness, Verdict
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
    store.note_use(Use.CONFIRMED, [entry.id for entry in entries])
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
        elif old.fingerprint != MENTIONED:
            anchors += _as_it_is_now(write.store.folder, verdict, entry.text)
    return tuple(anchors)


def _as_it_is_now(folder: Folder, verdict: Verdict, text: str) -> list[Anchor]:
    """Anchor anew. A whole file that gave a false alarm is narrowed, to spare the next."""
    old, path = verdict.anchor, verdict.path
    if verdict.is_stale and not old.symbol and (data := fingerprints.source(folder, path)):
        return finder.anchors_in(path, data, text)
    fingerprint = fingerprints.of_file(folder, path, old.symbol) if old.fingerprint else ""
    return [Anchor(path, old.symbol, fingerprint)]
