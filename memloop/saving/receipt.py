"""What is worth saying after a save: limits passed, contradictions, and entries much like it."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import PurePosixPath

from memloop import git
from memloop.disk import sessions
from memloop.disk.locate import find_folder
from memloop.index.filter import CURRENT_NOTES, Filter
from memloop.model.entry import Entry, Kind, Status
from memloop.model.sections import Role
from memloop.records import replace
from memloop.results import Results
from memloop.saving import host_files
from memloop.search import entries
from memloop.store.store import Store
from memloop.store.write import Write
from memloop.text import cites, dates, words

_MOST_ADVISED = 20
_MOST_SIMILAR = 4
_COMPRESS = "; /compress makes room"
# `compress` leaves these sections alone until the whole file is too large.
_REMEDIES = {
    Role.GOALS: "; `memloop done ID` closes one",
    Role.GOTCHAS: "; `memloop merge` or `memloop archive` makes room",
    Role.CONVENTIONS: "; `memloop merge` or `memloop retract` makes room",
}
_FORMAT_WORDS = words.content_words("chose over reason use")
_SAID_BEFORE = Filter(kinds=(Kind.NOTE,), statuses=(Status.ARCHIVED, Status.RETRACTED))


def receipt(write: Write, entries: list[Entry], repeats: Collection[str] = ()) -> Results:
    """Call it once the write is committed."""
    store = write.store
    saved = write.results(entries, repeats)
    checkpoints = [entry.id for entry in entries if entry.kind is Kind.CHECKPOINT]
    project = find_folder(store.folder.start) if store.folder.is_user else store.folder
    if project is store.folder or Store(project).prepare():
        sessions.note_write(project, [e.id for e in entries if e.id not in repeats], checkpoints)
    saved.notes += _on_limits(store, {entry.section for entry in saved.entries})
    for at, result in enumerate(saved[:_MOST_ADVISED]):
        saved.notes += _on_status(store, result.entry)
        saved[at] = replace(result, similar=_similar(store, result.entry))
    saved.notes += host_files.remarks(store, saved.entries[:_MOST_ADVISED])
    saved.notes += _on_missed_anchors(store, saved.entries[:_MOST_ADVISED])
    if saved:
        saved[0] = replace(saved[0], notes=tuple(saved.notes))
    return saved


def _on_limits(store: Store, names: set[str]) -> list[str]:
    notes = []
    for section in store.schema.sections:
        if section.name in names and section.max_items and not section.holds_one:
            count = store.index.count(replace(CURRENT_NOTES, sections=(section.name,)))
            if count > section.max_items:
                notes.append(
                    f"{section.name} has {count} entries, over its max_items of "
                    f"{section.max_items}{_REMEDIES.get(section.role, _COMPRESS)}."
                )
    return notes


def _on_missed_anchors(store: Store, entries: list[Entry]) -> list[str]:
    checkout = store.folder.checkout
    is_suspect = any(
        e.depends_on_code and not e.anchors and cites.cited(e.text[:1000]) for e in entries
    )
    refusal = git.refusal(checkout.top) if checkout and is_suspect else ""
    return [f"No anchor could be looked for, since {refusal}."] if refusal else []


def _on_status(store: Store, entry: Entry) -> list[str]:
    if entry.status is Status.EXPIRED:
        return [f"{entry.id} has expired already, so it is not in the brief."]
    return [
        f"{entry.id} and {dispute.other} are contested ({dispute.why}); "
        f"retract one, or `memloop confirm {entry.id} {dispute.other}`."
        for dispute in store.index.disputes_of(entry.id)[:3]
    ]


def _similar(store: Store, entry: Entry) -> tuple[Entry, ...]:
    """The current entries that share most of their words with this one, then any cold twin."""
    if entry.kind is not Kind.NOTE:
        return ()
    ours = _words(entry)
    overlaps = {}
    for other in store.index.sharing_words(ours, 12):
        if other.id != entry.id and (overlap := _overlap(ours, _words(other))):
            overlaps[other] = overlap
    nearest = sorted(overlaps, key=lambda other: -overlaps[other])[:_MOST_SIMILAR]
    return (*nearest, *_said_before(store, entry))


def _overlap(ours: set[str], theirs: set[str]) -> float:
    """The share of their words that both have; 0 if that is too few to mean anything."""
    shared, together = len(ours & theirs), len(ours | theirs)
    is_much_of_the_shorter = shared >= 0.3 * min(len(ours), len(theirs))
    is_more_than_chance = shared >= 2 or shared >= together / 3
    return shared / together if is_much_of_the_shorter and is_more_than_chance else 0


def _said_before(store: Store, entry: Entry) -> list[Entry]:
    """What was compressed or retracted is out of the conflict checks, but worth knowing of."""
    claim = dates.undated(entry.text[:300]).partition(" | ")[0]
    tokens = [
        token
        for token in words.tokens(claim)
        if token not in words.STOP_WORDS and words.stem(token) not in _FORMAT_WORDS
    ]
    if len(tokens) < 2:
        return []
    found = entries.with_every(store.index, tokens[:12], _SAID_BEFORE, 2)
    return [other for other in found if other.id not in entry.sources]


def _words(entry: Entry) -> set[str]:
    """A path counts as its file's name alone, or all entries about one folder would be alike."""
    text = dates.undated(entry.text[:1000])
    for path in cites.paths(text):
        text = text.replace(path, PurePosixPath(path).stem)
    return words.content_words(text) - _FORMAT_WORDS
