from __future__ import annotations

from memloop.disk.locate import find_folder
from memloop.errors import MemloopError
from memloop.model import files, schema
from memloop.model.entry import Entry, Kind
from memloop.model.events import Action
from memloop.model.sections import PERSONAL_ROLES, Role, usual_role
from memloop.records import replace
from memloop.results import Result
from memloop.store import drafts
from memloop.store.store import Store
from memloop.store.write import Write, writing


def move(store: Store, id: str, *, section: str = "", scope: str | None = None) -> Result:
    """Change an entry's section or scope. A cold one is restored, unless only a scope is given.

    Run on the user's own memory, it takes a project's entry there. Run on a project's with a
    section, it takes one back.
    """
    project = Store(find_folder(store.folder.start), author=store.author)
    source = project if store.folder.is_user and not store.index.has(id) else store.holding(id)
    if source.folder.is_user != store.folder.is_user and (section or store.folder.is_user):
        return source.run(lambda source: _between(source, store, id, section))
    with writing(store, "move") as write:
        old = new = store.index.get(id)
        if scope is not None:
            new = _in_scope(write, new, schema.parse_scope(scope))
        if section or (old.is_cold and scope is None):
            new = _placed(write, new, section)
        if new.history == old.history:
            raise MemloopError(f"{old.id} is there already; give another --section or --scope")
        write.replace(old, new)
    return write.result(new)


def _placed(write: Write, old: Entry, section: str) -> Entry:
    """Put an entry in a section, or else back in its own, and note what that does to it."""
    new = _in_section(write.store, old, section) if section else _back_home(write.store, old)
    if old.is_cold:
        new = replace(new, expires="").with_event(write.event(Action.RESTORED))
    if new.section != old.section or new.is_personal != old.is_personal:
        new = new.with_event(write.event(Action.MOVED, f"from {old.section}"))
    return new


def _between(source: Store, target: Store, id: str, section: str) -> Result:
    """Move an entry to another memory. It arrives before it leaves, so it cannot be lost."""
    target.require_everything("move an entry between memories")
    with writing(source, "move") as leaving:
        old = source.index.get(id)
        if old.kind is not Kind.NOTE or not old.is_current or not old.file.is_writable:
            raise MemloopError(f"{old.id} is not a live note that memloop may move; save its text")
        with writing(target, None) as arriving:
            whence = "from the user's memory" if source.folder.is_user else "from a project"
            new = _without_ties(leaving.as_typed(old)).with_event(
                arriving.event(Action.MOVED, whence)
            )
            new = _in_section(target, new, section or _like_section(target, old))
            if target.index.is_taken(old.id):
                arriving.replace(target.index.get(old.id), new)
            elif target.folder.is_user:
                arriving.bring_back(new)  # it stays as private as it was, so it is not redacted
            else:
                arriving.add(new)
        leaving.replace(old, None)
    return arriving.result(new)


def _without_ties(entry: Entry) -> Entry:
    """Drop an entry's links, anchors and branch, which mean nothing in the other memory."""
    untied = replace(entry, anchors=(), supersedes=(), sources=(), compatible_with=(), rival_of="")
    events = tuple(replace(event, detail="") for event in entry.history)
    return replace(untied, branch="", saved_on="", commit="", package="", history=events)


def _like_section(target: Store, entry: Entry) -> str:
    """Choose a section of the target's, but none where the entry would supersede the user's."""
    section = target.schema.find(entry.section)
    if section and not section.holds_one:
        return section.name
    return entry.section if entry.role is Role.STATE else target.schema.name_for(Role.CONVENTIONS)


def _in_scope(write: Write, entry: Entry, scope: str) -> Entry:
    if scope == entry.scope:
        return entry
    event = write.event(Action.MOVED, f"from scope {entry.scope or '(none)'}")
    return replace(entry, scope=scope).with_event(event)


def _back_home(store: Store, entry: Entry) -> Entry:
    """Restore an entry. One of the team's stays theirs, whatever its heading is called."""
    if not entry.is_personal and usual_role(entry.section) in PERSONAL_ROLES:
        return entry.at_home()
    if entry.is_personal and entry.home_section == entry.section:
        return entry.at_home()
    return _in_section(store, entry, entry.home_section)


def _in_section(store: Store, entry: Entry, name: str) -> Entry:
    if entry.kind is Kind.CHANGE:
        if name != entry.section:
            raise MemloopError(f"{entry.id} is a change record, and stays in the change log")
        return entry.at_home()
    section = drafts.section_named(store, name)
    kind = Kind.CHECKPOINT if section.role is Role.LOG else Kind.NOTE
    moved = replace(entry, section=section.name, role=section.role, kind=kind)
    if entry.is_personal:  # a team's section shares it
        moved = replace(moved, file=files.MEMORY)
    moved = moved.at_home()
    if moved.section != entry.section:
        moved = replace(
            moved,
            group="",
            branch="",
            context=entry.whole_context if entry.is_typed else entry.context,
        )
    if entry.is_personal and not moved.is_personal:  # share the text, not what was said about it
        moved = replace(moved, history=tuple(replace(event, detail="") for event in moved.history))
    return moved
