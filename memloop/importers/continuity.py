"""claude-memory-mcp 3: its database or its export. One store holds all of a user's projects."""

from __future__ import annotations

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from memloop.errors import MemloopError, unknown
from memloop.format import names
from memloop.format.entry import Entry
from memloop.importers.haul import Haul, items, mapping, moment, text, texts

FORMAT = "claude-memory-continuity-export"
_TABLES = {
    "artifacts": "artifacts",
    "nodes": "nodes",
    "artifact_edges": "artifact_artifact_edges",
    "node_edges": "artifact_node_edges",
}
_RECENT = 30


def read_database(path: Path) -> dict[str, Any]:
    """As the export would have it. A copy is opened, since even reading in WAL mode makes files beside it."""
    with tempfile.TemporaryDirectory() as scratch:
        for suffix in ("", "-wal"):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{scratch}/copy{suffix}")
        try:
            with closing(sqlite3.connect(f"{scratch}/copy")) as db:
                db.row_factory = sqlite3.Row
                return {key: [*map(dict, db.execute(f"SELECT * FROM {name}"))] for key, name in _TABLES.items()}
        except sqlite3.Error as error:
            raise MemloopError(f"{path.name} is not a claude-memory-mcp database ({error})") from None


def load(data: dict[str, Any], project: str, *, team: bool) -> Haul:
    haul = Haul("claude-memory-mcp")
    tables = {key: [*map(mapping, items(data.get(key)))] for key in _TABLES}
    chosen = _choose({_project(artifact) for artifact in tables["artifacts"]} - {""}, project)
    labels = {text(n.get("id")): text(n.get("label")) for n in tables["nodes"] if n.get("kind") != "project"}
    kinds = {}
    for artifact in tables["artifacts"]:
        with haul.record(text(artifact.get("id"))):
            if _project(artifact) not in ("", chosen):
                raise ValueError(f"it belongs to the project {_project(artifact)}")
            entry = haul.add(_entry(haul, artifact, team=team and bool(_project(artifact))))
            kinds[entry.id] = text(artifact.get("type"))
    for edge in tables["node_edges"]:
        if found := haul.entries.get(haul.id(text(edge.get("artifact_id")))):
            found.tags = sorted({*found.tags, labels.get(text(edge.get("node_id")), "")} - {""})
    for edge in tables["artifact_edges"]:
        ends = [haul.id(text(edge.get(end))) for end in ("from_artifact_id", "to_artifact_id")]
        if edge.get("relation_type") == "merges" and all(end in haul.entries for end in ends):
            haul.entries[ends[0]].sources = sorted({*haul.entries[ends[0]].sources, ends[1]})
    _archive_history(haul, kinds)
    return haul


def _choose(projects: set[str], wanted: str) -> str:
    wanted = wanted.removeprefix("project:")
    if wanted and wanted.casefold() not in map(str.casefold, projects):
        raise unknown("project", wanted, sorted(projects))
    if not wanted and len(projects) > 1:
        raise MemloopError(f"this store has several projects ({', '.join(sorted(projects))}); pick one with --project")
    return next((name for name in projects if wanted.casefold() in ("", name.casefold())), "")


def _project(artifact: dict[str, Any]) -> str:
    return text(artifact.get("project_id")).removeprefix("project:")


def _entry(haul: Haul, artifact: dict[str, Any], *, team: bool) -> Entry:
    type, body = text(artifact["type"]), _json(artifact, "body")
    if isinstance(body, dict):
        body.pop("source_ids", None)  # the edges say the same
    lines = [text(artifact["title"]), text(artifact.get("summary")), *_flat(body, "")]
    lines += [f"Next: {step}" for step in texts(_json(artifact, "next_steps"))]
    lines += _flat(_json(artifact, "source_refs"), "Source: ")
    shared = {"decision": names.DECISIONS}.get(type, names.NO_SECTION)
    section = shared if team else names.STATE_SECTION if type == "project_state" else names.LOG_SECTION
    return Entry(
        id=haul.id(text(artifact["id"])),
        kind="checkpoint" if section == names.LOG_SECTION else "note",
        section=section,
        text="\n".join(filter(None, lines)),
        time=moment(artifact["created_at"]),
        tags=[type],
    )


def _json(artifact: dict[str, Any], name: str) -> object:
    return json.loads(text(artifact[f"{name}_json"]) or "null") if f"{name}_json" in artifact else artifact.get(name)


def _flat(value: object, label: str) -> list[str]:
    """Any JSON as lines of text, so that its words can be read and found."""
    lines, pending = [], [(label, value)]
    while pending:
        label, value = pending.pop()
        if isinstance(value, dict):
            pending += [(f"{label}{key}: ", inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(label, inner) for inner in reversed(value)]
        elif text(value):
            lines.append(label + text(value))
    return lines


def _archive_history(haul: Haul, kinds: dict[str, str]) -> None:
    """The latest state, and the recent decisions and snapshots, stay in the hot layer."""
    room = {"project_state": 1, "decision": _RECENT, "snapshot": _RECENT}
    for entry in sorted(haul.entries.values(), key=lambda entry: entry.time, reverse=True):
        room[kinds[entry.id]] = room.get(kinds[entry.id], 0) - 1
        if room[kinds[entry.id]] < 0:
            haul.retire(entry.id)
