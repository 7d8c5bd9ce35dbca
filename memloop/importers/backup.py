"""memloop's own export: both directions, so that the two cannot drift apart."""

from __future__ import annotations

import re
from typing import Any

from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.comment import EVENT_PARTS
from memloop.format.entry import Entry
from memloop.importers.haul import Haul, fraction, items, mapping, moment, text, texts

FORMAT = "memloop-export"
VERSION = 1
_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,63}")
_TEXTS = ("section", "text", "author", "scope", "group", "branch", "commit", "patch", "rival", "file", "kind")
_LISTS = ("tags", "supersedes", "sources", "stands")


def record(entry: Entry) -> dict[str, Any]:
    fields = {name: getattr(entry, name) for name in (*_TEXTS, *_LISTS, "prints", "cold", "unknown")}
    return {**entry.to_dict(), **fields}


def load(data: dict[str, Any]) -> Haul:
    """A backup with anything wrong in it is refused whole."""
    if data.get("version") != VERSION:
        raise MemloopError(f"this export has version {str(data.get('version'))[:20]}; it needs a newer memloop")
    haul = Haul("memloop")
    with haul.record("the export"):
        haul.pinned, haul.schema = text(data.get("pinned")), text(data.get("schema"))
        haul.topics = {name: text(body) for name, body in mapping(data.get("topics")).items()}
        haul.patches = {name: text(diff) for name, diff in mapping(data.get("patches")).items()}
        if not all(map(names.is_topic, haul.topics)) or not all(map(str.isalnum, haul.patches)):
            raise ValueError("it names a file outside the memory folder")
        for number, fields in enumerate(items(data["entries"]), start=1):
            with haul.record(f"entry {number}"):
                haul.add(_entry(mapping(fields)))
    for problem in haul.skipped:
        raise MemloopError(f"the export is not valid: {problem['record']}: {problem['why']}; nothing was imported")
    return haul


def _entry(fields: dict[str, Any]) -> Entry:
    entry = Entry(
        **{name: text(fields.get(name)) for name in _TEXTS},
        **{name: texts(fields.get(name)) for name in _LISTS},
        **{name: moment(fields.get(name)) for name in ("time", "date", "expires")},
        id=text(fields["id"]),
        cold=bool(fields.get("cold")),
        confidence=fraction(fields.get("confidence")),
        prints={text(anchor): text(mark) for anchor, mark in mapping(fields.get("prints")).items()},
        history=[{part: text(mapping(e).get(part)) for part in EVENT_PARTS} for e in items(fields.get("history"))],
        unknown=[[key, value] for key, value in map(texts, items(fields.get("unknown")))],
    )
    if not _ID.fullmatch(entry.id) or not all(re.fullmatch("[a-z][a-z-]*", key) for key, _ in entry.unknown):
        raise ValueError(f"its id, {entry.id[:40]!r}, or a field's name is not valid")
    if entry.kind not in ("note", "checkpoint", "change") or not entry.section.strip():
        raise ValueError("its kind or section is missing")
    if entry.file not in ((names.ARCHIVE, names.CONTEXT) if entry.cold else (entry.home, names.MEMORY)):
        raise ValueError(f"it cannot be in {entry.file[:40]!r}")
    return entry
