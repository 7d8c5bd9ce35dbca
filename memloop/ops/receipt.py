"""Say what is worth knowing after a save: limits, disputes, doubtful triggers and look-alikes."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from memloop import git, state
from memloop.conflicts import contradiction
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.index.filter import CURRENT_NOTES, Filter
from memloop.model import context, files
from memloop.model.entry import Entry, Kind, Status
from memloop.model.sections import Role
from memloop.places.locate import find_folder
from memloop.records import replace
from memloop.results import Result, Results
from memloop.rules import doubts
from memloop.search import entries
from memloop.search.query import Query
from memloop.search.similarity import Subject
from memloop.secrets.redact import scrub
from memloop.store import overrides
from memloop.store.store import Store
from memloop.store.write import Write
from memloop.text import cites, dates, plain
from memloop.text.stemming import stem

_MOST_ADVISED = 20
_MOST_SIMILAR = 4
# The other sections go by the size of the whole file, which is the one measure that people see.
_REMEDIES = {Role.GOALS: "`memloop done ID` closes one", Role.OTHER: "/compress makes room"}
_SAID_BEFORE = Filter(kinds=(Kind.NOTE,), statuses=(Status.ARCHIVED, Status.RETRACTED))
_MAX_BYTES = 300_000
_SAME_WORDS = 0.8


def receipt(write: Write, entries: list[Entry], repeats: Collection[str] = ()) -> Results:
    """Say what is worth knowing about a committed write: limits, disputes and similar entries."""
    store = write.store
    saved = write.results(entries, repeats)
    _note_in_session(store, entries, repeats)
    saved.notes += _on_limits(store, {entry.section for entry in saved.entries})
    batch = {entry.id for entry in entries}
    for at, result in enumerate(saved[:_MOST_ADVISED]):
        saved.notes += _on_status(store, result.entry)
        saved.notes += _on_overriding(store, result.entry)
        similar = (other for other in _similar(store, result.entry) if other.id not in batch)
        saved[at] = replace(result, similar=list(map(Result, similar)))
    saved.notes += _on_instruction_files(store, saved.entries[:_MOST_ADVISED])
    saved.notes += doubts.warnings(saved.entries[:_MOST_ADVISED])
    saved.notes += _on_missed_anchors(store, saved.entries[:_MOST_ADVISED])
    if saved:
        saved[0] = replace(saved[0], notes=list(saved.notes))
    return saved


def _note_in_session(store: Store, entries: list[Entry], repeats: Collection[str]) -> None:
    project = find_folder(store.folder.start) if store.folder.is_user else store.folder
    if project is store.folder or Store(project).prepare():
        new = [entry.id for entry in entries if entry.id not in repeats]
        checkpoints = [entry.id for entry in entries if entry.kind is Kind.CHECKPOINT]
        state.note_write(project, new, checkpoints)


def _on_limits(store: Store, names: set[str]) -> list[str]:
    notes = []
    for section in store.schema.sections:
        is_limited = section.max_items and section.role in _REMEDIES and not section.holds_one
        if section.name in names and is_limited:
            count = store.index.count(replace(CURRENT_NOTES, sections=(section.name,)))
            if count > section.max_items:
                notes.append(
                    f"{section.name} has {count} entries, over its max_items of "
                    f"{section.max_items}; {_REMEDIES[section.role]}."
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


def _on_overriding(store: Store, entry: Entry) -> list[str]:
    if store.folder.is_user:

        def find(project: Store) -> list[Entry]:
            return overrides.overriding([project, *project.above()], store, entry)

        here = find_folder(store.folder.start)
        pairs = [(ours, entry) for ours in (Store(here).run(find) if here.exists else [])]
    else:
        pairs = [(entry, users) for users in overrides.overridden_by(store, entry)]
    return [
        f"{ours.id} overrides {users.id} from your every-project memory; in this project, "
        f"this wins: {plain.inline(ours.statement, 100)}"
        for ours, users in pairs[:3]
    ]


def _similar(store: Store, entry: Entry) -> tuple[Entry, ...]:
    """List the current entries most like this one, and then any retired twin."""
    if entry.kind is not Kind.NOTE:
        return ()
    ours = Subject(entry.text)
    others = [other for other in store.index.sharing_words(ours.stems, 12) if other.id != entry.id]
    likeness = {other: ours.likeness(Subject(other.text)) for other in others}
    nearest = sorted(filter(likeness.get, others), key=lambda other: -likeness[other])
    return (*nearest[:_MOST_SIMILAR], *_said_before(store, entry))


def _said_before(store: Store, entry: Entry) -> list[Entry]:
    """Find what was compressed or retracted, which the conflict checks leave out."""
    claim = dates.undated(entry.statement[:300]).partition(" | ")[0]
    subject = Subject(claim)
    telling = [word for word in Query(claim).in_order if stem(word) in subject.stems]
    if len(telling) < 2:
        return []
    found = entries.with_every(store.index, telling[:12], _SAID_BEFORE, 2)
    return [other for other in found if other.id not in entry.sources]


def _on_instruction_files(store: Store, entries: list[Entry]) -> list[str]:
    notes = [entry for entry in entries if entry.kind is Kind.NOTE]
    lines = [(*line, Subject(line[1].text)) for line in _instruction_lines(store)] if notes else []
    found = []
    for entry in notes:
        ours = Subject(entry.text)
        for place, line, theirs in lines:
            if relation := _relation(entry, line, ours, theirs):
                said = plain.inline(scrub(context.before(line.context, line.text)), 120)
                found.append(f"{entry.id} {relation} {place}, which the host loads: {said}")
                break
    return found


def _relation(entry: Entry, line: Entry, ours: Subject, theirs: Subject) -> str:
    if ours.stems.isdisjoint(theirs.stems):
        return ""
    if contradiction.contradict(entry, line):
        return "contradicts"
    return "repeats" if ours.likeness(theirs) >= _SAME_WORDS else ""


def _instruction_lines(store: Store) -> Iterator[tuple[str, Entry]]:
    """Yield each line and sentence that the host loads by itself, with its file and number."""
    folder = store.folder
    paths = {
        os.path.realpath(os.path.join(place, name)): name
        for place in (folder.top, folder.project)
        for name in reversed(files.INSTRUCTIONS)
    }
    for path, name in paths.items():
        if not os.path.isfile(path) or not fs.is_within(path, folder.top):
            continue
        try:
            page = Page(files.MEMORY, fs.read_text(path, _MAX_BYTES))
        except (MemloopError, OSError):
            continue  # it is not memloop's file, and the save has been made
        for slot in page.slots:
            entry = read_entry(page.file, slot, store.schema)
            text = entry.text.replace("**", "")
            sentences = text.replace(". ", ".\n").split("\n") if "```" not in text else []
            for said in dict.fromkeys([text, *sentences[:20]]):
                yield f"{name}:{page.line_at(slot.start)}", replace(entry, text=said)
