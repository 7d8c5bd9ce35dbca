from __future__ import annotations

from memloop.errors import MemloopError
from memloop.model import scopes
from memloop.model.entry import Entry, Kind
from memloop.model.events import Action
from memloop.model.sections import Role
from memloop.records import replace
from memloop.results import Result
from memloop.saving import drafts
from memloop.store.store import Store
from memloop.store.write import Write, writing


def move(store: Store, id: str, *, section: str = "", scope: str | None = None) -> Result:
    """Change an entry's section or scope. A cold one is restored, unless only a scope is given."""
    with writing(store, "move") as write:
        old = new = store.index.get(id)
        if scope is not None:
            new = _in_scope(write, new, scopes.parse(scope))
        if section or (old.is_cold and scope is None):
            new = _in_section(store, new, section or old.home_section)
            if old.is_cold:
                new = replace(new, expires="").with_event(write.event(Action.RESTORED))
            if new.section != old.section:
                new = new.with_event(write.event(Action.MOVED, f"from {old.section}"))
        if new.history == old.history:
            raise MemloopError(f"{old.id} is there already; give another --section or --scope")
        write.replace(old, new)
    return write.result(new)


def _in_scope(write: Write, entry: Entry, scope: str) -> Entry:
    if scope == entry.scope:
        return entry
    event = write.event(Action.MOVED, f"from scope {entry.scope or '(none)'}")
    return replace(entry, scope=scope).with_event(event)


def _in_section(store: Store, entry: Entry, name: str) -> Entry:
    if entry.kind is Kind.CHANGE:
        if name != entry.section:
            raise MemloopError(f"{entry.id} is a change record, and stays in the change log")
        return entry.at_home()
    section = drafts.section_named(store, name)
    kind = Kind.CHECKPOINT if section.role is Role.LOG else Kind.NOTE
    moved = replace(entry, section=section.name, role=section.role, kind=kind).at_home()
    if moved.section != entry.section:
        moved = replace(moved, group="", branch="")
    if entry.is_personal and not moved.is_personal:  # share the text, not what was said about it
        moved = replace(moved, history=tuple(replace(event, detail="") for event in moved.history))
    return moved
