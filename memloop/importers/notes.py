"""Any Markdown file or folder, such as Claude Code's own memory, Cline's or Serena's."""

from __future__ import annotations

import re
from pathlib import Path

from memloop.disk import fs
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.importers import sources
from memloop.importers.result import ImportResult
from memloop.model import files, limits
from memloop.model.entry import Entry, Kind
from memloop.model.files import FileRole
from memloop.model.schema import Schema
from memloop.model.sections import NO_HEADING, Role
from memloop.records import replace
from memloop.text import plain

SUFFIXES = (".md", ".markdown")
_HOT = 60  # about what a brief can carry
_MAX_FILES = 5000
_MAX_SINGLE_MEMORY_CHARS = 5000
_NOT_NOTES = frozenset(["node_modules", ".git", ".local", ".venv"])
_FRONT_FIELD = re.compile(r"(?m)^ *(name|description|type): *(.+)$")


def markdown_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = []
    for file in sorted(path.rglob("*")):
        is_markdown = file.suffix.lower() in SUFFIXES and file.is_file()
        is_hidden = not _NOT_NOTES.isdisjoint(file.relative_to(path).parts)
        if is_markdown and not is_hidden and fs.is_within(str(file), str(path)):
            found.append(file)
    return found


def load(path: Path, schema: Schema, *, team: bool) -> ImportResult:
    found = ImportResult("Markdown")
    paths = markdown_files(path)
    for file in paths[:_MAX_FILES]:
        with found.skipping_if_bad(file.name):
            for entry in _entries(found, file, schema):
                with found.skipping_if_bad(f"{file.name}: {entry.text[:40]!r}"):
                    if entry.id not in found.entries:
                        found.add(_placed(entry, schema, team=team))
    for file in paths[_MAX_FILES:]:
        found.skip(file.name, f"one import takes {_MAX_FILES:,} files")
    hot = [entry for entry in found.entries.values() if not entry.is_cold]
    for entry in sorted(hot, key=lambda entry: entry.date or "9", reverse=True)[_HOT:]:
        found.retire(entry.id)
    return found


def _entries(found: ImportResult, path: Path, schema: Schema) -> list[Entry]:
    file = files.named(path.name)
    if file.role not in (FileRole.ARCHIVE, FileRole.CONTEXT):
        file = files.MEMORY
    source = sources.read(path, limits.MAX_FILE_BYTES)
    page = Page(file, source)
    fields = _FRONT_FIELD.findall(source[: page.body_start])
    front = {key: value.strip("\"' ") for key, value in fields}
    if "description" in front and len(source) < _MAX_SINGLE_MEMORY_CHARS:
        title = ": ".join(front[key] for key in ("name", "description") if key in front)
        text = f"{title}\n{source[page.body_start :]}"
        id = found.id_for(plain.one_line(text))
        return [Entry(id=id, text=text, tags=(front.get("type", ""),), file=file)]

    entries = [read_entry(file, slot, schema) for slot in page.slots]
    if description := front.get("description"):
        entries.insert(0, Entry(id=found.id_for(description), text=description, file=file))
    if path.name == file.name:
        return entries
    return [
        replace(entry, tags=entry.tags or (front.get("type") or path.stem,)) for entry in entries
    ]


def _placed(entry: Entry, schema: Schema, *, team: bool) -> Entry:
    if entry.is_personal and entry.kind is not Kind.TOPIC:
        return entry
    if team and (entry.is_cold or schema.find(entry.section)):
        return entry
    headings = [
        heading for heading in (entry.section, entry.group) if heading not in ("", NO_HEADING)
    ]
    is_shared = team and not entry.is_personal
    return replace(
        entry,
        kind=Kind.NOTE,
        group=" / ".join(headings),
        section=schema.name_for(Role.OTHER if is_shared else Role.STATE),
        file=files.MEMORY if is_shared else files.CONTEXT,
    )
