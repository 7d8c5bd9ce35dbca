"""Say what is worth knowing after a save: limits, disputes, doubtful triggers and look-alikes."""

from __future__ import annotations

from collections.abc import Collection

from memloop import git, state
from memloop.index.filter import CURRENT_NOTES, Filter
from memloop.index.tables import Term
from memloop.model.entry import Entry, Kind, Status
from memloop.model.sections import Role
from memloop.places.locate import find_folder
from memloop.records import replace
from memloop.results import Result, Results
from memloop.rules import doubts
from memloop.search import entries
from memloop.search.query import Query
from memloop.search.similarity import Subject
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
        saved.notes += _on_sources(store, result.entry)
        similar = (other for other in _similar(store, result.entry) if other.id not in batch)
        saved[at] = replace(result, similar=list(map(Result, similar)))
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
        if dispute.other_named == dispute.other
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
    others = [
        e
        for e in store.index.sharing_words(ours.stems, 12)
        if e.id != entry.id and e.kind is Kind.NOTE
    ]
    likeness = {other: ours.nearness(Subject(other.text)) for other in others}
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


def _on_sources(store: Store, entry: Entry) -> list[str]:
    """Name a line of an instruction file or of auto memory that the entry repeats or denies."""
    found = [("repeats", twin) for twin in store.index.having(Term.SAYING, [entry.saying])]
    found += [("contradicts", store.index.get(d.other)) for d in store.index.disputes_of(entry.id)]
    return [
        f"{entry.id} {relation} {line.file}: {plain.inline(line.statement, 120)}"
        for relation, line in found
        if line.kind is Kind.SOURCE
    ][:1]
