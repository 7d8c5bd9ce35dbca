"""Put drafts into a write: spot repeats, anchor, link, and retire what they supersede."""

from __future__ import annotations

from memloop.anchors.finder import AnchorFinder
from memloop.disk import neighbours
from memloop.index import rows
from memloop.index.filter import CURRENT_NOTES
from memloop.index.tables import Term
from memloop.model.anchor import Anchor
from memloop.model.entry import Entry, distinct
from memloop.model.sections import usual_role
from memloop.records import replace
from memloop.secrets.redact import scrub
from memloop.store import drafts
from memloop.store.store import Store
from memloop.store.write import Write
from memloop.text import plain

_MAX_SEARCHES_FOR_ANCHORS = 50  # each may start git, so the rest of a large batch gets none


def looked_ahead(store: Store, wanted: list[Entry]) -> AnchorFinder:
    """Finding anchors may start git, so it is done before the lock is taken."""
    finder = AnchorFinder(store.folder)
    for draft in wanted[:_MAX_SEARCHES_FOR_ANCHORS]:
        if not draft.anchors and replace(draft, role=usual_role(draft.section)).depends_on_code:
            finder.named_in(scrub(draft.text))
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
        self._filed: dict[tuple[str, str, str], Entry] = {}
        self._superseded: set[str] = set()
        self._package = neighbours.package(write.store.folder)

    def file_all(self, wanted: list[Entry]) -> list[Entry]:
        return distinct(map(self._file, self._in_sections(wanted)))

    def _in_sections(self, wanted: list[Entry]) -> list[Entry]:
        """The paragraphs for a section that holds one entry are that entry, not rivals for it."""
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
        if not self._store.schema.section(draft.section).holds_one:
            draft = replace(draft, package=outdated[0].package if outdated else self._package)
        if outdated:
            first = outdated[0]
            draft = replace(draft, scope=draft.scope or first.scope, tags=draft.tags or first.tags)
            draft = self._in_context_of(first, draft)
        draft = replace(draft, is_pinned=any(old.is_pinned for old in outdated))
        entry = replace(
            drafts.stamped(self._write, draft), supersedes=tuple(e.id for e in outdated)
        )

        key = (entry.section, entry.scope, plain.as_said(" ".join([*entry.context, entry.text])))
        is_dated_by_user = entry.text == draft.text
        if repeat := self._filed.get(key) or self._stored_repeat(entry, is_dated_by_user):
            self._write.require_grant(entry)
            self._write.notes.append(f"{repeat.id} is an exact repeat, so it was not stored twice.")
            self.repeats.add(repeat.id)
            entry = repeat
        else:
            sources = tuple(source.id for source in index.get_all(draft.sources))
            entry = self._write.add(
                replace(entry, sources=sources, anchors=self._anchors(entry, draft.text))
            )
            self._filed[key] = entry

        for old in outdated:
            if old.id != entry.id and old.id not in self._superseded:
                self._superseded.add(old.id)
                self._write.supersede(old, entry, self._reason)
        return entry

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
            if (other.section, other.scope) != (entry.section, entry.scope):
                continue
            if other.package not in ("", entry.package) or other.context != entry.context:
                continue
            if is_dated_by_user and plain.as_said(text) != plain.as_said(other.text):
                continue  # another date makes it another event
            if other.is_personal and other.branch != entry.branch:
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
