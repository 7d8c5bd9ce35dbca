"""Move an entry: to another section or scope, to other readers, or to an instruction file."""

from __future__ import annotations

from memloop import git, hosts
from memloop.base import MemloopError, replace, unknown
from memloop.format.page import read_page
from memloop.format.reading import read_entry
from memloop.format.slots import Shape
from memloop.model import Action, Entry, Kind, MemoryFile, Result, context, files, layers, schema
from memloop.model.ids import random_id
from memloop.model.schema import CONVENTIONS, PERSONAL_ROLES, Role, section_key, usual_role
from memloop.places.checkout import is_tracked
from memloop.places.locate import folder_for
from memloop.recall import priority
from memloop.safekeeping import sharing
from memloop.secrets.redact import redact
from memloop.store import Store, drafts, journal
from memloop.store.write import Write, writing
from memloop.text import plain

TEAM, PERSONAL, USER = READERS = ("team", "personal", "user")
_AGENTS = files.named(f"{layers.RULES.prefix}AGENTS.md")


def move(
    store: Store, id: str, *, section: str = "", scope: str | None = None, to: str = ""
) -> Result:
    """Change an entry's section or scope. A cold one is restored, unless only a scope is given.

    Only `to` changes who reads it: "team", "personal" (you, here), "user" (you, everywhere),
    or an instruction file such as "CLAUDE.md".
    """
    if file := files.instructions(to.replace("\\", "/").removeprefix("./")):
        if section or scope:
            raise MemloopError(f"a rule goes under Conventions in {file}, with no section or scope")
        return _memory(store, user=False).run(lambda project: to_file(project, id, file))
    if to and to not in READERS:
        raise unknown(
            "destination", to, [*READERS, *files.INSTRUCTIONS, f"{files.RULES_FOLDER}NAME.md"]
        )
    if not to:
        return _within(store, id, section, scope, to)
    project = _memory(store, user=False)
    source = _memory(store, user=True) if project.holding(id).folder.is_user else project
    target = _memory(store, user=True) if to == USER else project
    if to != TEAM and source.folder.is_private and _is_committed(source, source.index.get(id)):
        raise MemloopError(f"private mode leaves {id} to the team; save its text as your own")
    if source.folder == target.folder:
        return source.run(lambda source: _within(source, id, section, scope, to))
    return source.run(lambda source: _between(source, target, id, section, scope, to))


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
        if new.is_personal and not old.is_personal and _is_committed(store, old):
            # Other branches and clones keep the old id, and what they do must not reach this entry.
            new = write.add(replace(new, id=random_id(), is_unstamped=False, earlier_wordings=()))
        write.replace(old, new if new.id == old.id else None)
    return write.result(new)


def _is_committed(store: Store, entry: Entry) -> bool:
    shared = [copy.file for copy in store.index.copies_of(entry.id) if copy.file.is_shared]
    committed = (git.file_at(store.folder.team, "HEAD", file.name) for file in shared)
    return any(data and (entry.is_unstamped or entry.id.encode() in data) for data in committed)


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


def _between(
    source: Store, target: Store, id: str, section: str, scope: str | None, to: str
) -> Result:
    """Move an entry to another memory. It arrives before it leaves, so it cannot be lost."""
    with writing(source, journal.MOVE_OUT) as leaving:
        old = source.index.get(id)
        if old.kind is not Kind.NOTE or not old.is_current or not old.file.is_writable:
            raise MemloopError(f"{old.id} is not a live note that memloop may move; save its text")
        with writing(target, journal.MOVE_IN) as arriving:
            whence = "from the user's memory" if source.folder.is_user else "from a project"
            new = _without_ties(leaving.as_typed(old))
            new = _in_section(target, new, section or _like_section(target, old), to)
            new = new.with_event(arriving.event(Action.MOVED, whence))
            if scope is not None:
                new = replace(new, scope=schema.parse_scope(scope))
            if target.index.is_taken(old.id):
                there = target.index.get(old.id)
                if there.wording != old.wording:
                    raise MemloopError(f"{old.id} is there already, in other words; edit that one")
                arriving.replace(there, new)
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


def to_file(store: Store, id: str, file: MemoryFile) -> Result:
    """Add an entry to the file, and retire it. One that other projects or tools have, stays."""
    old = store.holding(id).index.get(id)
    if not old.is_current or old.kind in (Kind.CHECKPOINT, Kind.CHANGE):
        raise MemloopError(f"{old.id} is not a live rule or note, so it cannot go to {file}")
    if old.expires or old.scope:
        raise MemloopError(f"{old.id} has an expiry or a scope, which {file} could not keep")
    file = _behind_any_link(store, file)
    if file.layer is layers.OWN_RULES:
        _keep_from_git(store, file)
    had_agents = store.folder.has(_AGENTS) and _AGENTS in _loaded(store, file)
    with writing(store, "move") as write:
        package = (context.part(f"In {old.package}"),) if old.package else ()
        text, secrets = redact(context.before((*package, *old.context), old.text))
        source = write.text(file)
        if not (new := _find(store, file, source, text)):
            source = _with_rule(file, source, text)
            write.set_text(file, source)
        if not (new := new or _find(store, file, source, text)):
            raise MemloopError(f"{file} ends inside a code fence or a comment; close that first")
        goes_with_a_worktree = file.layer is layers.OWN_RULES and store.folder.worktree
        if old.file.is_writable and store.index.exact(old.id) and not goes_with_a_worktree:
            write.retire(old, Action.SUPERSEDED, f"by {new.id}: moved to {file}")
        else:
            write.notes.append(f"{old.id} stays where it is, too.")
        if secrets or "[REDACTED" in text:
            write.notes.append("What looked like a secret is redacted.")
    write.notes += _on_who_loads(store, file, had_agents)
    return write.result(new)


def _behind_any_link(store: Store, file: MemoryFile) -> MemoryFile:
    target = store.folder.relative(store.folder.location(file)) or ""
    if not (real := files.instructions(target)):
        raise MemloopError(f"{file} links to a file that is no instruction file; edit that by hand")
    return real


def _keep_from_git(store: Store, file: MemoryFile) -> None:
    if is_tracked(store.folder.location(file)):
        raise MemloopError(f"git tracks {file}, so it is not personal; `git rm --cached` it first")
    sharing.exclude(store.folder, [sharing.anywhere(str(file))])


def _with_rule(file: MemoryFile, source: str, text: str) -> str:
    """Insert a bullet under the Conventions heading, which is added at the end if need be."""
    bullet = "- " + "\n".join(line and f"  {line}" for line in text.split("\n")).lstrip() + "\n"
    page = read_page(file, source)
    parts = [part for part in page.parts if part.key == section_key(CONVENTIONS.name)]
    at = parts[-1].own_end if parts else len(source)
    if parts and any(slot.shape is Shape.PROSE or slot.context for slot in parts[-1].slots):
        # At the end, it would read as one more item under a sentence such as "Never do these:".
        at = next(block.end for block in page.blocks if block.start == parts[-1].start)
    before = plain.with_newlines(source[:at])
    added = "\n" * (bool(before) and not before.endswith("\n"))
    if not parts:
        added += "\n" * bool(before) + f"## {CONVENTIONS.name}\n\n"
    added += bullet + "\n" * bool(source[at : at + 1].strip())
    return source[:at] + (added.replace("\n", "\r\n") if "\r\n" in source else added) + source[at:]


def _find(store: Store, file: MemoryFile, source: str, text: str) -> Entry | None:
    lines = (read_entry(file, slot, store.schema) for slot in read_page(file, source).slots)
    return next((line for line in lines if line.wording == plain.one_line(text)), None)


def _loaded(store: Store, file: MemoryFile) -> list[MemoryFile]:
    return priority.loaded_by(hosts.running(), store, [file, _AGENTS])


def _on_who_loads(store: Store, file: MemoryFile, had_agents: bool) -> list[str]:
    host = hosts.running()
    loaded = _loaded(store, file)
    notes = [] if file in loaded else [f"{host.title} will not load {file} here."]
    if had_agents and _AGENTS not in loaded:
        notes.append(f"{host.title} now skips AGENTS.md; add the line `@AGENTS.md` to {file}.")
    return notes
