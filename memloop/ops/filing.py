"""Put drafts into a write: spot repeats, anchor, link, and retire what they supersede."""

from __future__ import annotations

from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.entry import Entry
from memloop.index.reader import CURRENT
from memloop.index.rows import gist
from memloop.ops import drafts
from memloop.ops.anchors import Anchoring
from memloop.store.write import Write
from memloop.text import plain
from memloop.text.redact import scrub

_MAX_SEARCHES_FOR_ANCHORS = 50  # each may start git, so the rest of a very large batch is not anchored


class Filing:
    def __init__(self, write: Write, reason: str = "") -> None:
        self._write, self._store, self._reason = write, write.store, reason
        self._anchoring = Anchoring(self._store.folder)
        self._filed: dict[tuple[str, str, str], Entry] = {}
        self._retired: set[str] = set()

    def file_all(self, wanted: list[Entry]) -> list[Entry]:
        sections = {name: drafts.section_named(self._store, name) for name in {d.section for d in wanted}}
        joined: dict[object, Entry] = {}
        for at, draft in enumerate(wanted):
            draft = draft.but(section=sections[draft.section])
            # The paragraphs of a section that holds one entry are that entry, not rivals for it.
            key = (draft.section, draft.scope) if self._holds_one(draft) else at
            joined[key] = joined[key].but(text=f"{joined[key].text}\n\n{draft.text}") if key in joined else draft
        return list({entry.id: entry for entry in map(self._file, joined.values())}.values())

    def _file(self, draft: Entry) -> Entry:
        olds = [self._store.index.get(id) for id in draft.supersedes]
        if olds:
            draft = draft.but(scope=draft.scope or olds[0].scope, tags=draft.tags or olds[0].tags)
        entry = drafts.stamped(self._write, draft)
        if self._holds_one(entry):
            olds += [e for e in self._store.index.current("note", entry.section) if e.scope == entry.scope]
        key = (entry.section, entry.scope, " ".join(entry.text.split()))
        if repeat := self._filed.get(key) or self._stored_repeat(entry, draft):
            self._write.check(entry)
            self._write.notes.append(f"{repeat.id} is an exact repeat, so it was not stored twice.")
            entry = repeat.but(was_there=True)
        else:
            entry.supersedes = list(dict.fromkeys(old.id for old in olds))
            entry.sources = [self._store.index.get(id).id for id in draft.sources]
            entry.prints = self._anchors(entry)
            entry = self._filed[key] = self._write.add(entry)
        for old in olds:
            self._supersede(old, entry)
        return entry

    def _holds_one(self, entry: Entry) -> bool:
        section = self._store.schema.find(entry.section)
        return bool(section and section.holds_one)

    def _stored_repeat(self, entry: Entry, draft: Entry) -> Entry | None:
        """Saving the same text over itself is how its tags, anchors or expiry are changed."""
        where = f"{CURRENT} AND kind = 'note' AND file IN ('{names.MEMORY}', '{names.CONTEXT}')"
        text = scrub(entry.text)
        for other in self._store.index.having("gist", [gist(text)], where):
            if entry.text == draft.text and text.split() != other.text.split():
                continue  # a date that the user gave makes it another event
            in_place = (other.section, other.scope) == (entry.section, entry.scope)
            in_sight = not other.is_personal or other.branch == entry.branch
            if in_place and in_sight and not other.id.startswith(tuple(draft.supersedes)):
                return other
        return None

    def _anchors(self, entry: Entry) -> dict[str, str]:
        if entry.prints:
            return self._anchoring.given(entry.anchors)
        is_history = entry.section in (names.LOG_SECTION, names.COMPLETED)  # later changes leave it true
        if is_history or len(self._filed) >= _MAX_SEARCHES_FOR_ANCHORS:
            return {}
        return self._anchoring.named_in(scrub(entry.text))

    def _supersede(self, old: Entry, new: Entry) -> None:
        if old.id == new.id or old.id in self._retired:
            return
        if new.is_personal and not old.is_personal:
            raise MemloopError(
                f"{old.id} is the team's, and they would not see a personal correction; save it to {old.section}"
            )
        self._retired.add(old.id)
        if old.status in ("superseded", "retracted"):
            self._write.check(old)
            self._write.notes.append(f"{old.id} was already {old.status}; see `memloop trace {old.id}`.")
            return
        self._write.retire(old, "superseded", ": ".join(filter(None, [f"by {new.id}", self._reason])))
        self._write.notes.append(f"Superseded {old.id}: {plain.shorten(plain.one_line(old.text), 80)}")
