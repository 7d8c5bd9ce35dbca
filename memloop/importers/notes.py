"""Any Markdown file or folder, such as Claude Code's own memory, Cline's or Serena's."""

from __future__ import annotations

import re
from pathlib import Path

from memloop.disk import files
from memloop.format import names
from memloop.format.entry import Entry
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.format.schema import Schema
from memloop.importers.haul import Haul, read

_HOT = 60  # about what a brief can carry
_MAX_FILES = 5000


def markdown_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = (p for p in path.rglob("*") if p.suffix.lower() in (".md", ".markdown") and p.is_file())
    hidden = {"node_modules", ".git", ".local", ".venv"}
    return sorted(
        p for p in found if not hidden & set(p.relative_to(path).parts) and files.is_within(str(p), str(path))
    )


def load(path: Path, schema: Schema, *, team: bool) -> Haul:
    haul = Haul("Markdown")
    found = markdown_files(path)
    for file in found[:_MAX_FILES]:
        with haul.record(file.name):
            for entry in _entries(haul, file, schema):
                with haul.record(f"{file.name}: {entry.text[:40]!r}"):
                    if entry.id not in haul.entries:
                        haul.add(_placed(entry, schema, team=team))
    for file in found[_MAX_FILES:]:
        haul.skip(file.name, f"one import takes {_MAX_FILES:,} files")
    hot = [entry for entry in haul.entries.values() if not entry.cold]
    for entry in sorted(hot, key=lambda entry: entry.date or "9", reverse=True)[_HOT:]:
        haul.retire(entry.id)
    return haul


def _entries(haul: Haul, file: Path, schema: Schema) -> list[Entry]:
    name = file.name if file.name in (names.ARCHIVE, names.CONTEXT) else names.MEMORY
    source = read(file, names.MAX_FILE_BYTES)
    page = Page(name, source)
    body = page.blocks[0].start if page.blocks else len(source)
    front = {k: v.strip("\"' ") for k, v in re.findall(r"(?m)^ *(name|description|type): *(.+)$", source[:body])}
    if "description" in front and len(source) < 5000:  # one memory to a file
        title = ": ".join(front[key] for key in ("name", "description") if key in front)
        text = f"{title}\n{source[body:]}"
        return [Entry(id=haul.id(" ".join(text.split())), text=text, tags=[front.get("type", "")], file=name)]
    entries = [read_entry(name, slot, schema) for slot in page.slots]
    described = [Entry(id=haul.id(text), text=text, file=name) for text in [front.get("description")] if text]
    for entry in described + entries:
        entry.tags = entry.tags or ([front.get("type") or file.stem] if file.name != name else [])
    return described + entries


def _placed(entry: Entry, schema: Schema, *, team: bool) -> Entry:
    if entry.file == names.CONTEXT and entry.kind != "topic":
        return entry
    if team and (entry.cold or schema.find(entry.section)):
        return entry
    heading = "" if entry.section == names.NO_SECTION else entry.section
    entry = entry.but(kind="note", group=" / ".join(filter(None, [heading, entry.group])))
    personal = not team or entry.file == names.CONTEXT
    return entry.but(
        section=names.STATE_SECTION if personal else names.NO_SECTION, file=names.CONTEXT if personal else names.MEMORY
    )
