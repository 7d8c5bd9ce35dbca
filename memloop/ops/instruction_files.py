"""Move a rule to an instruction file, where it holds for those who have no memloop too."""

from __future__ import annotations

from memloop import hosts
from memloop.errors import MemloopError
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.model import context, files, layers
from memloop.model.entry import Entry, Kind
from memloop.model.events import Action
from memloop.model.files import MemoryFile
from memloop.model.sections import CONVENTIONS, section_key
from memloop.recall import loaded
from memloop.results import Result
from memloop.secrets.redact import redact
from memloop.store.store import Store
from memloop.store.write import writing
from memloop.text import plain

_AGENTS = files.named(f"{layers.RULES.prefix}AGENTS.md")


def to_file(store: Store, id: str, file: MemoryFile) -> Result:
    """Add an entry to the file, and retire it. One that other projects or tools have, stays."""
    old = store.holding(id).index.get(id)
    if not old.is_current or old.kind in (Kind.CHECKPOINT, Kind.CHANGE):
        raise MemloopError(f"{old.id} is not a live rule or note, so it cannot go to {file}")
    if old.expires or old.scope:
        raise MemloopError(f"{old.id} has an expiry or a scope, which {file} could not keep")
    file = _behind_any_link(store, file)
    had_agents = store.folder.has(_AGENTS) and loaded.loads(hosts.running(), store, _AGENTS)
    with writing(store, "move") as write:
        text, secrets = redact(context.before(old.context, old.text))
        source = write.text(file)
        if not (new := _find(store, file, source, text)):
            source = _with_rule(file, source, text)
            write.set_text(file, source)
        if not (new := new or _find(store, file, source, text)):
            raise MemloopError(f"{file} ends inside a code fence or a comment; close that first")
        if old.file.is_writable and store.index.exact(old.id):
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


def _with_rule(file: MemoryFile, source: str, text: str) -> str:
    """Insert a bullet under the Conventions heading, which is added at the end if need be."""
    bullet = "- " + "\n".join(line and f"  {line}" for line in text.split("\n")).lstrip() + "\n"
    parts = [part for part in Page(file, source).parts if part.key == section_key(CONVENTIONS.name)]
    at = parts[-1].own_end if parts else len(source)
    before = plain.with_newlines(source[:at])
    added = "\n" * (bool(before) and not before.endswith("\n"))
    if not parts:
        added += "\n" * bool(before) + f"## {CONVENTIONS.name}\n\n"
    added += bullet + "\n" * bool(source[at : at + 1].strip())
    return source[:at] + (added.replace("\n", "\r\n") if "\r\n" in source else added) + source[at:]


def _find(store: Store, file: MemoryFile, source: str, text: str) -> Entry | None:
    lines = (read_entry(file, slot, store.schema) for slot in Page(file, source).slots)
    return next((line for line in lines if line.wording == plain.one_line(text)), None)


def _on_who_loads(store: Store, file: MemoryFile, had_agents: bool) -> list[str]:
    host = hosts.running()
    notes = [] if loaded.loads(host, store, file) else [f"{host.title} will not load {file} here."]
    if had_agents and not loaded.loads(host, store, _AGENTS):
        notes.append(f"{host.title} now skips AGENTS.md; add the line `@AGENTS.md` to {file}.")
    return notes
