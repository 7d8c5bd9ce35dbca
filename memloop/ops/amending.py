"""Change an entry where it is: reword it, pin it, or confirm that it is still true."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.anchors import finder, fingerprints
from memloop.anchors.finder import AnchorFinder
from memloop.anchors.staleness import Staleness
from memloop.errors import MemloopError
from memloop.model.anchor import MENTIONED, Anchor, Freshness, Verdict
from memloop.model.entry import WITHDRAWN, Entry, Kind, Status
from memloop.model.events import Action
from memloop.places.folder import Folder
from memloop.records import replace
from memloop.results import Result, Results
from memloop.rules import triggers
from memloop.secrets.redact import scrub
from memloop.state import Use
from memloop.store.admission import tidy
from memloop.store.lists import with_their_lists
from memloop.store.store import Store
from memloop.store.write import Write, writing


def edit(store: Store, id: str, text: str) -> Result:
    """Reword an entry. It keeps its id, author and date, and notes who edited it.

    New words with no trigger lines keep the old lines. The same words without them remove them.
    """
    text = tidy(text)
    with writing(store, "edit") as write:
        old = store.index.get(id)
        _check_editable(old)
        if old.date:
            text = store.schema.section(old.section).dated(text, old.date)
        if text != old.statement:
            text = triggers.inherited(text, [old.text])
        if text == old.text:
            write.notes.append(f"{old.id} says that already.")
        else:
            # What let the old words stand, or pass as no secret, says nothing of the new.
            new = replace(old, text=text, compatible_with=(), has_no_secret=False)
            new = replace(new, anchors=_anchors(store, old, new.statement))
            write.replace(old, new.with_event(write.event(Action.EDITED)))
    return write.result(old)


def _check_editable(entry: Entry) -> None:
    if entry.status in WITHDRAWN:
        raise MemloopError(f"{entry.id} was {entry.status}, and stays as it was; save a new entry")
    if entry.kind is Kind.CHANGE:
        raise MemloopError(f"{entry.id} is a change record; edit {entry.file} by hand")


def _anchors(store: Store, old: Entry, statement: str) -> tuple[Anchor, ...]:
    """Anchor a reworded entry. That checks no code, so an old anchor keeps its fingerprint."""
    kept = [a for a in old.anchors if a.is_named_in(statement) or not a.is_named_in(old.statement)]
    if not old.depends_on_code:
        return tuple(kept)
    paths = {anchor.path for anchor in kept}
    named = AnchorFinder(store.folder).named_in(scrub(statement))
    return (*kept, *(anchor for anchor in named if anchor.path not in paths))


def pin(store: Store, ids: str | Sequence[str]) -> Results:
    """Keep entries in every brief, a subagent's too, and out of `compress`. It restores them."""
    with writing(store, "pin") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            _check_pinnable(entry)
            if entry.is_cold or not entry.is_pinned:
                write.replace(entry, _restored(write, entry).pinned(write.event(Action.PINNED)))
    return write.results(entries)


def _check_pinnable(entry: Entry) -> None:
    if entry.status in (*WITHDRAWN, Status.EXPIRED):
        raise MemloopError(f"{entry.id} is {entry.status}; restore it with `memloop move` first")
    if entry.kind in (Kind.CHECKPOINT, Kind.CHANGE):
        raise MemloopError(f"{entry.id} is a {entry.kind}; save what matters in it, and pin that")


def _restored(write: Write, entry: Entry) -> Entry:
    if not entry.is_cold:
        return entry
    restored = replace(entry, section=entry.home_section).at_home()
    return restored.with_event(write.event(Action.RESTORED))


def unpin(store: Store, ids: str | Sequence[str]) -> Results:
    """Let pinned entries take their turn in the brief again."""
    with writing(store, "unpin") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            if entry.is_pinned:
                write.replace(entry, entry.pinned(write.event(Action.UNPINNED)))
            else:
                write.notes.append(f"{entry.id} was not pinned.")
    return write.results(entries)


def confirm(store: Store, ids: str | Sequence[str], *, no_secret: bool = False) -> Results:
    """Record that entries are still true: anchor them anew, and let their disputes stand.

    With `no_secret`, record only that they hold no secret, whatever they look like.
    """
    with writing(store, "confirm") as write:
        entries = store.index.get_all(ids)
        for entry in entries:
            if entry.kind is Kind.SOURCE and len(entries) > 1:
                continue  # it is only named as the other's opponent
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
