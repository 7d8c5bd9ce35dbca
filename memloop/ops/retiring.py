"""Move entries by choice: archive, retract, merge and move."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.entry import Entries, Entry
from memloop.ops import drafts
from memloop.store.intake import tidy
from memloop.store.store import Store


def archive(store: Store, ids: str | Sequence[str]) -> Entries:
    """Move entries to the cold layer, where recall still finds them."""
    with store.write("archive") as write:
        entries = store.index.get_all(ids)
        for entry in entries:
            if entry.cold:
                write.notes.append(f"{entry.id} was already {entry.status}.")
            else:
                write.retire(entry, "archived")
    return write.result(*entries)


def retract(store: Store, id: str, reason: str) -> Entry:
    """Withdraw an entry as wrong. It stays in the cold layer, with who, when and why."""
    if not reason.strip():
        raise MemloopError("the reason is empty; say why the entry is wrong")
    with store.write("retract") as write:
        entry = store.index.get(id)
        if entry.status == "retracted":
            write.notes.append(f"{entry.id} was already retracted.")
        else:
            write.retire(entry, "retracted", reason)
    return write.result(entry)[0]


def merge(store: Store, ids: Sequence[str], text: str | None = None) -> Entry:
    """Condense entries into one that points to them, and archive them. With no text, theirs are joined."""
    with store.write("merge") as write:
        sources = store.index.get_all(ids)
        _check_mergeable(sources)
        if text is None and any(source.status == "contested" for source in sources):
            raise MemloopError("joined as they are, these could contradict each other; give --text")
        draft = Entry(
            section=_own_section(sources[0]),
            scope=sources[0].scope,
            text="\n".join(dict.fromkeys(source.text for source in sources)) if text is None else tidy(text),
            tags=[tag for source in sources for tag in source.tags],
            prints={anchor: mark for source in sources for anchor, mark in source.prints.items()},
            sources=[source.id for source in sources],
            expires=max(source.expires for source in sources) if all(s.expires for s in sources) else "",
            confidence=min((s.confidence for s in sources if s.confidence is not None), default=None),
        )
        entry = write.add(drafts.stamped(write, draft))
        for source in sources:
            if not source.cold:
                write.retire(source, "archived", f"merged into {entry.id}")
        write.notes.append(f"Archived its sources: {', '.join(entry.sources)}.")
    return write.result(entry)[0]


def move(store: Store, id: str, *, section: str = "", scope: str | None = None) -> Entry:
    """Change an entry's section or scope. With a section, or with neither, an archived entry is restored."""
    with store.write("move") as write:
        old = new = store.index.get(id)
        if scope is not None and (scope := drafts.clean_scope(scope)) != old.scope:
            new = write.with_event(new, "moved", f"from scope {old.scope or '(none)'}").but(scope=scope)
        restoring = old.cold and (bool(section) or scope is None)
        if section or restoring:
            new = _in_section(store, new, section or _own_section(old))
            if restoring:
                new = write.with_event(new, "restored").but(expires="")
            if new.section != old.section:
                new = write.with_event(new, "moved", f"from {old.section}")
        if new.history == old.history:
            raise MemloopError(f"{old.id} is there already; give another --section or --scope")
        write.replace(old, new)
    return write.result(new)[0]


def _in_section(store: Store, entry: Entry, name: str) -> Entry:
    if entry.kind == "change":
        if name != entry.section:
            raise MemloopError(f"{entry.id} is a change record, and stays in the change log")
        return entry.but(cold=False, file=entry.home)
    section = drafts.section_named(store, name)
    moved = entry.but(section=section, cold=False, kind="checkpoint" if section == names.LOG_SECTION else "note")
    if section != entry.section:
        moved.group = moved.branch = ""
    moved.file = moved.home
    if entry.is_personal and not moved.is_personal:  # the text is being shared, not what was said about it
        moved.history = [{**event, "detail": ""} for event in moved.history]
    return moved


def _own_section(entry: Entry) -> str:
    """Whatever heading a personal entry was under, only an explicit --section makes it the team's."""
    if entry.is_personal and entry.kind != "change":
        return names.LOG_SECTION if entry.kind == "checkpoint" else names.STATE_SECTION
    return entry.section


def _check_mergeable(sources: list[Entry]) -> None:
    if len(sources) < 2:
        raise MemloopError("merge needs two or more entries; to reword one, save with --supersedes")
    if any(source.kind == "change" for source in sources):
        raise MemloopError("change records are not merged; `memloop changes pr` sums them up")
    # Either would show one entry's text to people who could not read it before.
    if len({source.is_personal for source in sources}) > 1:
        raise MemloopError("these are partly personal and partly the team's; `memloop move` one first")
    if len({source.scope for source in sources}) > 1:
        raise MemloopError("these have different scopes; `memloop move --scope` one first")
