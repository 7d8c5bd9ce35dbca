"""memloop's own export: both directions, so that the two cannot drift apart."""

import re
from pathlib import Path
from typing import Any

from memloop.base import MemloopError, replace
from memloop.disk import fs
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.importers.result import ImportResult
from memloop.index import Filter
from memloop.model import Entry, MemoryFile, Result, Schema, files, ids, layers
from memloop.model.entry import SAVED_KINDS
from memloop.model.fields import as_list, as_mapping, as_text, as_texts, from_json, to_json
from memloop.model.schema import usual_role
from memloop.text import plain

FORMAT = "memloop-export"
VERSION = 1
ENTRIES = Filter(kinds=SAVED_KINDS, on_any_branch=True)  # the rest are kept as whole files


def record(entry: Entry) -> dict[str, Any]:
    marks = {"private": True} if entry.file.is_private else {}
    entry = replace(entry, file=entry.usual_file)
    fields = {**Result(entry).to_dict(), **to_json(entry), **marks}
    del fields["unstamped"]  # restoring it writes its id down
    return fields


def load(data: dict[str, Any]) -> ImportResult:
    """Load a backup. One with anything wrong in it is refused whole."""
    if data.get("version") != VERSION:
        version = plain.inline(str(data.get("version")), 20)
        raise MemloopError(f"this export has version {version}; it needs a newer memloop")
    found = ImportResult("memloop", is_backup=True)
    found.is_users_own = bool(data.get("user"))
    with found.skipping_if_bad("the export"):
        _take_files(found, data)
        for number, fields in enumerate(as_list(data["entries"]), start=1):
            with found.skipping_if_bad(f"entry {number}"):
                found.add(_entry(as_mapping(fields)))
    if found.skipped:
        first = found.skipped[0]
        raise MemloopError(
            f"the export is not valid: {first['record']}: {first['why']}; nothing was imported"
        )
    return found


def load_copy(path: Path, original: MemoryFile, schema: Schema) -> ImportResult:
    """Load a sync tool's copy of a memory file, whose entries keep their ids and their readers."""
    if path.parent.name == layers.PRIVATE.prefix.rstrip("/") and original.is_shared:
        original = files.private(original)
    found = ImportResult(f"a copy of {original}", is_backup=True)
    for slot in Page(original, fs.read_text(str(path), files.MAX_FILE_BYTES)).slots:
        entry = read_entry(original, slot, schema)
        if not entry.is_lead:  # each entry that it introduces brings it along
            found.add(entry)
    return found


def _take_files(found: ImportResult, data: dict[str, Any]) -> None:
    found.pinned = as_text(data.get("pinned"))
    found.private_files = set(as_texts(data.get("private_files")))
    found.schema = as_text(data.get("schema"))
    found.topics = {name: as_text(body) for name, body in as_mapping(data.get("topics")).items()}
    found.patches = {name: as_text(diff) for name, diff in as_mapping(data.get("patches")).items()}
    if not all(map(files.is_topic_name, found.topics)) or not all(map(str.isalnum, found.patches)):
        raise ValueError("it names a file outside the memory folder")


def _entry(fields: dict[str, Any]) -> Entry:
    entry = from_json(fields)
    entry = replace(entry, role=usual_role(entry.section))
    if not re.fullmatch(ids.PATTERN, entry.id):
        raise ValueError(f"its id, {entry.id[:40]!r}, is not valid")
    if entry.kind not in SAVED_KINDS or not entry.section.strip():
        raise ValueError("its kind or section is missing")
    places = [entry.in_archive().file] if entry.is_cold else [entry.home, files.MEMORY]
    if entry.file not in places:
        raise ValueError(f"it cannot be in {entry.file.name[:40]!r}")
    is_private = fields.get("private") and entry.file.is_shared
    return replace(entry, file=files.private(entry.file)) if is_private else entry
