"""Add entries: spot repeats, anchor and link them, and say what is worth knowing afterwards."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from memloop import git, state
from memloop.anchors.finder import AnchorFinder
from memloop.base import replace
from memloop.format.batch import Request, read_batch
from memloop.index import CURRENT_NOTES, Term, rows
from memloop.model import Anchor, Entry, Kind, Result, Results, Status, files
from memloop.model.entry import distinct
from memloop.model.schema import FIXED_NAMES, Role, usual_role
from memloop.places import locate
from memloop.places.locate import find_folder
from memloop.rules import doubts, triggers
from memloop.search.relevance import Subject
from memloop.secrets.redact import scrub
from memloop.store import Store, drafts, overrides
from memloop.store.admission import tidy
from memloop.store.destination import Mode
from memloop.store.write import Write, writing
from memloop.text import cites, plain

_MAX_SEARCHES_FOR_ANCHORS = 50  # each may start git, so the rest of a large batch gets none
_MOST_ADVISED = 20
_MOST_SIMILAR = 4
# The other sections go by the size of the whole file, which is the one measure that people see.
_REMEDIES = {Role.GOALS: "`memloop done ID` closes one", Role.OTHER: "/compress makes room"}


def save(
    store: Store,
    section: str,
    text: str,
    *,
    supersedes: str | Sequence[str] = (),
    reason: str = "",
    sources: Sequence[str] = (),
    tags: Sequence[str] = (),
    scope: str = "",
    anchors: Sequence[str] = (),
    expires: str = "",
    confidence: float | str | None = None,
    author: str = "",
    no_secret: bool = False,
    personal: bool = False,
) -> Result:
    """Add an entry. An exact repeat is not stored again: the one that is there comes back.

    `personal` keeps it for this user in this project, out of git.
    """
    store.author = author or store.author
    request = Request(
        section,
        text,
        supersedes=drafts.listed(supersedes),
        sources=drafts.listed(sources),
        tags=drafts.listed(tags),
        scope=scope,
        anchors=drafts.listed(anchors),
        expires=expires,
        confidence=confidence,
        no_secret=no_secret,
    )
    return _save_all(store, [request], reason, personal=personal)[0]


def save_batch(
    store: Store,
    markdown: str,
    *,
    tags: Sequence[str] = (),
    scope: str = "",
    expires: str = "",
    confidence: float | str | None = None,
    personal: bool = False,
) -> Results:
    """Add many entries, all or none, from `## Section` headings with entries under them."""
    requests = [
        replace(
            request,
            tags=drafts.listed(tags) + request.tags,
            scope=request.scope or scope,
            expires=request.expires or expires,
            confidence=confidence if request.confidence is None else request.confidence,
        )
        for request in read_batch(markdown)
    ]
    return _save_all(store, requests, personal=personal)


def _save_all(
    store: Store, requests: list[Request], reason: str = "", *, personal: bool
) -> Results:
    wanted = list(map(drafts.draft, requests))
    if personal and not store.folder.is_user:
        wanted = [replace(draft, file=files.CONTEXT) for draft in wanted]
    finder = looked_ahead(store, wanted)
    has_links = any(draft.supersedes or draft.sources for draft in wanted)
    with writing(store, "save", Mode.USUAL if has_links else Mode.ADDING) as write:
        filing = Filing(write, finder, reason)
        entries = filing.file_all(wanted)
    return receipt(write, entries, filing.repeats)


def checkpoint(
    store: Store, title: str, body: str = "", *, tags: Sequence[str] = (), scope: str = ""
) -> Result:
    """Add to the personal Checkpoint Log."""
    return save(store, FIXED_NAMES[Role.LOG], f"{tidy(title)}\n{body}", tags=tags, scope=scope)


def looked_ahead(store: Store, wanted: list[Entry]) -> AnchorFinder:
    """Find anchors before the lock is taken, since that may start git."""
    finder = AnchorFinder(store.folder)
    for draft in wanted[:_MAX_SEARCHES_FOR_ANCHORS]:
        if not draft.anchors and replace(draft, role=usual_role(draft.section)).depends_on_code:
            finder.named_in(scrub(draft.statement))
    return finder


class Filing:
    def __init__(self, write: Write, finder: AnchorFinder, reason: str = "") -> None:
        self.repeats: set[str] = set()  # the ids of entries that were there already
        self._write = write
        self._store = write.store
        self._reason = reason
        self._anchor_finder = (
            finder if finder.serves(write.store.folder) else AnchorFinder(write.store.folder)
        )
        self._filed: dict[object, Entry] = {}
        self._superseded: set[str] = set()
        self._package = locate.package(write.store.folder)

    def file_all(self, wanted: list[Entry]) -> list[Entry]:
        return distinct(map(self._file, self._in_sections(wanted)))

    def _in_sections(self, wanted: list[Entry]) -> list[Entry]:
        """Resolve the drafts' sections. Those for a section of one entry are joined."""
        typed = dict.fromkeys(draft.section for draft in wanted)
        sections = {name: drafts.section_named(self._store, name) for name in typed}
        joined: dict[object, Entry] = {}
        for number, draft in enumerate(wanted):
            section = sections[draft.section]
            key = (section.name, draft.scope) if section.holds_one else number
            if key in joined:
                text = f"{joined[key].text}\n\n{draft.text}"
                joined[key] = replace(joined[key], text=text, is_lead=False)
            else:
                joined[key] = replace(draft, section=section.name)
        return list(joined.values())

    def _file(self, draft: Entry) -> Entry:
        index = self._store.index
        outdated = index.get_all(draft.supersedes)
        draft = self._inheriting(draft, outdated)
        entry = replace(
            drafts.stamped(self._write, draft), supersedes=tuple(e.id for e in outdated)
        )

        key = (entry.section, entry.scope, entry.substance)
        is_dated_by_user = entry.text == draft.text
        if repeat := self._filed.get(key) or self._stored_repeat(entry, is_dated_by_user):
            self._write.require_grant(entry)
            self._write.notes.append(f"{repeat.id} is an exact repeat, so it was not stored twice.")
            self.repeats.add(repeat.id)
            entry = repeat
        else:
            sources = tuple(source.id for source in index.get_all(draft.sources))
            entry = self._write.add(
                replace(entry, sources=sources, anchors=self._anchors(entry, draft.statement))
            )
            self._filed[key] = entry

        for old in outdated:
            if old.id != entry.id and old.id not in self._superseded:
                self._superseded.add(old.id)
                self._write.supersede(old, entry, self._reason)
        return entry

    def _inheriting(self, draft: Entry, outdated: list[Entry]) -> Entry:
        """Give a draft what it takes from its package, or from the entries that it corrects."""
        if not self._store.schema.section(draft.section).holds_one:
            draft = replace(draft, package=outdated[0].package if outdated else self._package)
        if not outdated:
            return draft
        first = outdated[0]
        if any(old.is_personal for old in outdated):
            draft = replace(draft, file=files.CONTEXT)
        return replace(
            self._in_context_of(first, draft),
            text=triggers.inherited(draft.text, (old.text for old in outdated)),
            scope=draft.scope or first.scope,
            tags=draft.tags or first.tags,
            is_pinned=any(old.is_pinned for old in outdated),
        )

    def _in_context_of(self, old: Entry, correction: Entry) -> Entry:
        if correction.context or correction.section != old.section or not old.context:
            return correction
        self._write.notes.append(
            f"Like {old.id}, it stands under {plain.inline(' › '.join(old.context), 300)!r}; "
            "if it should not, undo this, retract the old one and save anew."
        )
        return replace(correction, context=old.context)

    def _stored_repeat(self, entry: Entry, is_dated_by_user: bool) -> Entry | None:
        text = entry.text if entry.has_no_secret else scrub(entry.text)
        for other in self._store.index.having(Term.GIST, [rows.gist(text)], CURRENT_NOTES):
            if (other.section, other.scope, other.triggers) != (
                entry.section,
                entry.scope,
                entry.triggers,
            ):
                continue
            if other.package not in ("", entry.package) or other.context != entry.context:
                continue
            if is_dated_by_user and plain.as_said(text) != plain.as_said(other.text):
                continue  # another date makes it another event
            if other.is_personal and (other.branch != entry.branch or not entry.is_personal):
                continue
            if other.id not in entry.supersedes:  # saving over itself changes its tags or expiry
                return other
        return None

    def _anchors(self, entry: Entry, as_given: str) -> tuple[Anchor, ...]:
        if entry.anchors:
            return tuple(dict.fromkeys(map(self._anchor_finder.given, entry.targets)))
        if not entry.depends_on_code or len(self._filed) >= _MAX_SEARCHES_FOR_ANCHORS:
            return ()
        return self._anchor_finder.named_in(scrub(as_given))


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
    unanchored = (entry for entry in entries if entry.depends_on_code and not entry.anchors)
    names_code = any(cites.cited(entry.text[:1000]) for entry in unanchored)
    refusal = git.refusal(checkout.top) if checkout and names_code else ""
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
    """List the current entries most like this one."""
    if entry.kind is not Kind.NOTE:
        return ()
    ours = Subject(entry.text)
    others = [e for e in store.index.sharing_words(ours.stems, 12) if e.id != entry.id]
    likeness = {other: ours.nearness(Subject(other.text)) for other in others}
    nearest = sorted(filter(likeness.get, others), key=lambda other: -likeness[other])
    return tuple(nearest[:_MOST_SIMILAR])


def _on_sources(store: Store, entry: Entry) -> list[str]:
    """Name a line of an instruction file or of auto memory that the entry repeats or denies."""
    found = [("repeats", twin) for twin in store.index.having(Term.SAYING, [entry.saying])]
    found += [("contradicts", store.index.get(d.other)) for d in store.index.disputes_of(entry.id)]
    return [
        f"{entry.id} {relation} {line.file}: {plain.inline(line.statement, 120)}"
        for relation, line in found
        if line.kind is Kind.SOURCE
    ][:1]
