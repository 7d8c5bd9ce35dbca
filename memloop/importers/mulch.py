"""mulch: `.mulch/expertise/DOMAIN.jsonl`.

Decisions go to Decisions, failures to Gotchas and the rest to Notes. Domains and types become tags.
"""

from pathlib import Path
from typing import Any

from memloop.base import replace
from memloop.importers import result
from memloop.importers.result import ImportResult
from memloop.model import Action, Anchor, Entry, Event, Role, Schema, files
from memloop.model.fields import as_moment, as_text, as_texts

FOLDER = ".mulch"
RECORDS = "expertise"
# Its conventions run to hundreds, and each of ours is in every brief.
_ROLES = {"decision": Role.DECISIONS, "failure": Role.GOTCHAS}


def holds(path: Path) -> bool:
    return (path / RECORDS).is_dir() or path.name == FOLDER


def load(path: Path, schema: Schema, project: Path) -> ImportResult:
    """Load a store, or one domain's file."""
    found = ImportResult("mulch")
    by_domain: dict[str, list[Entry]] = {}
    for file in [path] if path.is_file() else sorted((path / RECORDS).glob("*.jsonl")):
        for place, record in found.json_lines(file):
            with found.skipping_if_bad(place):
                entry = _entry(found, record, file.stem, schema, project)
                by_domain.setdefault(file.stem, []).append(found.add(entry))
    for file in sorted((path / "archive").glob("*.jsonl")):
        for place, record in found.json_lines(file):
            with found.skipping_if_bad(place):
                found.retire(found.add(_entry(found, record, file.stem, schema, project)).id)
    for entry in list(found.entries.values()):
        known = tuple(id for id in entry.supersedes if id in found.entries and id != entry.id)
        found.put(replace(found.entries[entry.id], supersedes=known))
        for id in known:
            found.retire(id, Event(Action.SUPERSEDED, entry.time, detail=f"by {entry.id}"))
    result.archive_all_but_the_current(found, by_domain)
    return found


def _entry(
    found: ImportResult, record: dict[str, Any], domain: str, schema: Schema, project: Path
) -> Entry:
    said, kind = _text(record), as_text(record.get("type"))
    id = found.id_for(as_text(record.get("id")) or said)
    if id in found.entries:  # as after a merge
        if found.entries[id].text == said:
            raise ValueError("it repeats an earlier record")
        id = found.id_for(f"{id} {said}")
    paths = [name for name in as_texts(record.get("files")) if _is_in(project, name)]
    return Entry(
        id=id,
        text=said,
        section=schema.name_for(_ROLES.get(kind, Role.OTHER)),
        time=as_moment(record.get("recorded_at")),
        tags=(domain, kind, *as_texts(record.get("tags")))[: files.MAX_LABELS],
        anchors=tuple(map(Anchor, paths[: files.MAX_LABELS])),
        supersedes=tuple(map(found.id_for, as_texts(record.get("supersedes")))),
    )


def _text(record: dict[str, Any]) -> str:
    """Write a record's text. A custom type reuses the fields of the built-in ones."""
    names = ("name", "title", "content", "description")
    said = ": ".join(filter(None, (as_text(record.get(name)).strip() for name in names)))
    for name, joint in [("resolution", " → "), ("rationale", " | reason: ")]:
        if value := as_text(record.get(name)).strip():
            said = f"{said}{joint}{value}" if said else value
    return said


def _is_in(project: Path, name: str) -> bool:
    is_relative = name.isprintable() and not name.startswith("/") and ".." not in name
    return is_relative and len(name) < 250 and (project / name).is_file()
