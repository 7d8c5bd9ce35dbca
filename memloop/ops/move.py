"""Move an entry: to another section or scope, out of the archive, or to other readers."""

from __future__ import annotations

from memloop.errors import MemloopError, unknown
from memloop.model import files, schema
from memloop.model.entry import Entry, Kind
from memloop.model.events import Action
from memloop.model.sections import PERSONAL_ROLES, Role, usual_role
from memloop.ops.instruction_files import to_file
from memloop.places.locate import folder_for
from memloop.records import replace
from memloop.results import Result
from memloop.store import drafts
from memloop.store.store import Store
from memloop.store.write import Write, writing

TEAM, PERSONAL, USER = READERS = ("team", "personal", "user")


def move(
    store: Store, id: str, *, section: str = "", scope: str | None = None, to: str = ""
) -> Result:
    """Change an entry's section or scope. A cold one is restored, unless only a scope is given.

    Only `to` changes who reads it: "team", "personal" (you, here), "user" (you, everywhere),
    or an instruction file such as "CLAUDE.md".
    """
    if file := files.instructions(to.replace("\\", "/").removeprefix("./")):
        return _memory(store, user=False).run(lambda project: to_file(project, id, file))
    if to and to not in READERS:
        raise unknown("reader", to, [*READERS, *files.INSTRUCTIONS, f"{files.RULES_FOLDER}NAME.md"])
    if not to:
        return _within(store, id, section, scope, to)
    project = _memory(store, user=False)
    source = _memory(store, user=True) if project.holding(id).folder.is_user else project
    target = _memory(store, user=to == USER)
    if source.folder == target.folder:
        return source.run(lambda source: _within(source, id, section, scope, to))
    return source.run(lambda source: _between(source, target, id, section, to))


def _memory(store: Store, *, user: bool) -> Store:
    if store.folder.is_user == user:
        return store
    store.require_everything("move an entry between memories")
    return Store(folder_for(store.folder.start, user=user), author=store.author)


def _within(store: Store, id: str, section: str, scope: str | None, to: str) -> Result:
    with writing(store, "move") as write:
        old = new = store.index.get(id)
        if scope is not None:
            new = _in_scope(write, new, schema.parse_scope(scope))
        if section or to or (old.is_cold and scope is None):
            new = _placed(write, new, section, to)
        if new.history == old.history:
            raise MemloopError(
                f"{old.id} is there already; give another --section, --scope or --to"
            )
        write.replace(old, new)
    return write.result(new)


def _placed(write: Write, old: Entry, section: str, to: str) -> Entry:
    """Put an entry in a section, or else back in its own, and note what that does to it."""
    if to and old.is_cold:
        raise MemloopError(
            f"{old.id} is {old.status}; restore it with `memloop move {old.id}` first"
        )
    if section or to:
        new = _in_section(write.store, old, section or old.home_section, to)
    else:
        new = _back_home(write.store, old)
    if old.is_cold:
        new = replace(new, expires="").with_event(write.event(Action.RESTORED))
    if new.section != old.section or new.is_personal != old.is_personal:
        new = new.with_event(write.event(Action.MOVED, f"from {old.section}"))
    return new


def _between(source: Store, target: Store, id: str, section: str, to: str) -> Result:
    """Move an entry to another memory. It arrives before it leaves, so it cannot be lost."""
    with writing(source, "move") as leaving:
        old = source.index.get(id)
        if old.kind is not Kind.NOTE or not old.is_current or not old.file.is_writable:
            raise MemloopError(f"{old.id} is not a live note that memloop may move; save its text")
        with writing(target, None) as arriving:
            whence = "from the user's memory" if source.folder.is_user else "from a project"
            new = _without_ties(leaving.as_typed(old))
            new = _in_section(target, new, section or _like_section(target, old), to)
            new = new.with_event(arriving.event(Action.MOVED, whence))
            if target.index.is_taken(old.id):
                arriving.replace(target.index.get(old.id), new)
            elif to == TEAM:
                arriving.add(new)
            else:
                arriving.bring_back(new)  # it stays as private as it was, so it is not redacted
        leaving.replace(old, None)
    return arriving.result(new)


def _without_ties(entry: Entry) -> Entry:
    """Drop an entry's links, anchors and branch, which mean nothing in the other memory."""
    untied = replace(entry, anchors=(), supersedes=(), sources=(), compatible_with=(), rival_of="")
    return _without_reasons(replace(untied, branch="", saved_on="", commit="", package=""))


def _without_reasons(entry: Entry) -> Entry:
    return replace(entry, history=tuple(replace(event, detail="") for event in entry.history))


def _like_section(target: Store, entry: Entry) -> str:
    """Choose a section of the target's, but none where the entry would supersede another."""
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
    return _in_section(store, entry, entry.home_section, "")


def _in_section(store: Store, entry: Entry, name: str, to: str) -> Entry:
    is_personal = to == PERSONAL if to else entry.is_personal
    moved = replace(entry, file=files.CONTEXT if is_personal else files.MEMORY)
    if entry.kind is Kind.CHANGE and name != entry.section:
        raise MemloopError(f"{entry.id} is a change record, and stays in the change log")
    if entry.kind is not Kind.CHANGE:
        section = drafts.section_named(store, name)
        kind = Kind.CHECKPOINT if section.role is Role.LOG else Kind.NOTE
        moved = replace(moved, section=section.name, role=section.role, kind=kind)
    moved = moved.at_home()
    if moved.is_personal and not is_personal and not store.folder.is_user:
        remedy = "give a --section of the team's" if to else "add --to personal"
        raise MemloopError(f"{moved.section} is personal, and the team would not see it; {remedy}")
    if moved.section != entry.section:
        context = entry.whole_context if entry.is_typed else entry.context
        moved = replace(moved, group="", branch="", context=context)
    if entry.is_personal and not moved.is_personal:  # share the text, not what was said about it
        moved = _without_reasons(moved)
    return moved
