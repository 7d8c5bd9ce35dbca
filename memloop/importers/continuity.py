"""claude-memory-mcp 3: its database or its export. One store holds all of a user's projects.

The latest state becomes Current State, decisions and snapshots checkpoints, and themes tags.
"""

import json
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from memloop.base import MemloopError, replace, unknown
from memloop.importers.result import ImportResult
from memloop.model import Entry, Kind, Role, Schema
from memloop.model.fields import as_list, as_mapping, as_moment, as_text, as_texts

FORMAT = "claude-memory-continuity-export"
_TABLES = {  # by their names in the export
    "artifacts": "artifacts",
    "nodes": "nodes",
    "artifact_edges": "artifact_artifact_edges",
    "node_edges": "artifact_node_edges",
}
_HOT = {"project_state": 1, "decision": 30, "snapshot": 30}  # how many of each type stay hot

Row = dict[str, Any]


def read_database(path: Path) -> dict[str, Any]:
    """Read a copy of the database as its export, since even reading in WAL mode makes files."""
    with tempfile.TemporaryDirectory() as scratch:
        for suffix in ("", "-wal"):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{scratch}/copy{suffix}")
        try:
            with closing(sqlite3.connect(f"{scratch}/copy")) as db:
                db.row_factory = sqlite3.Row
                return {
                    key: [dict(row) for row in db.execute(f"SELECT * FROM {name}")]
                    for key, name in _TABLES.items()
                }
        except sqlite3.Error as error:
            raise MemloopError(
                f"{path.name} is not a claude-memory-mcp database ({error})"
            ) from None


def load(data: dict[str, Any], schema: Schema, project: str, *, team: bool) -> ImportResult:
    found = ImportResult("claude-memory-mcp")
    tables = {key: list(map(as_mapping, as_list(data.get(key)))) for key in _TABLES}
    chosen = _choose({_project(artifact) for artifact in tables["artifacts"]} - {""}, project)
    types = {}
    for artifact in tables["artifacts"]:
        with found.skipping_if_bad(as_text(artifact.get("id"))):
            if _project(artifact) not in ("", chosen):
                raise ValueError(f"it belongs to the project {_project(artifact)}")
            role = _role(as_text(artifact["type"]), is_shared=team and bool(_project(artifact)))
            entry = found.add(_entry(found, artifact, role, schema))
            types[entry.id] = as_text(artifact["type"])
    _add_tags(found, tables["nodes"], tables["node_edges"])
    _add_sources(found, tables["artifact_edges"])
    _archive_older(found, types)
    return found


def _choose(projects: set[str], wanted: str) -> str:
    wanted = wanted.removeprefix("project:")
    if wanted:
        for name in projects:
            if name.casefold() == wanted.casefold():
                return name
        raise unknown("project", wanted, sorted(projects))
    if len(projects) > 1:
        names = ", ".join(sorted(projects))
        raise MemloopError(f"this store has several projects ({names}); pick one with --project")
    return min(projects, default="")


def _project(artifact: Row) -> str:
    return as_text(artifact.get("project_id")).removeprefix("project:")


def _role(artifact_type: str, *, is_shared: bool) -> Role:
    if is_shared:
        return Role.DECISIONS if artifact_type == "decision" else Role.OTHER
    return Role.STATE if artifact_type == "project_state" else Role.LOG


def _entry(found: ImportResult, artifact: Row, role: Role, schema: Schema) -> Entry:
    body = _json_column(artifact, "body")
    if isinstance(body, dict):
        body.pop("source_ids", None)  # the edges say the same
    lines = [as_text(artifact["title"]), as_text(artifact.get("summary")), *_flattened(body, "")]
    lines += [f"Next: {step}" for step in as_texts(_json_column(artifact, "next_steps"))]
    lines += _flattened(_json_column(artifact, "source_refs"), "Source: ")
    return Entry(
        id=found.id_for(as_text(artifact["id"])),
        kind=Kind.CHECKPOINT if role is Role.LOG else Kind.NOTE,
        section=schema.name_for(role),
        role=role,
        text="\n".join(filter(None, lines)),
        time=as_moment(artifact["created_at"]),
        tags=(as_text(artifact["type"]),),
    ).at_home()


def _json_column(artifact: Row, name: str) -> object:
    if f"{name}_json" in artifact:  # as the database has it
        return json.loads(as_text(artifact[f"{name}_json"]) or "null")
    return artifact.get(name)


def _flattened(value: object, label: str) -> list[str]:
    """Write any JSON as lines of text, so that its words can be read and found."""
    lines = []
    pending = [(label, value)]
    while pending:
        label, value = pending.pop()
        if isinstance(value, dict):
            pending += [(f"{label}{key}: ", inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(label, inner) for inner in reversed(value)]
        elif as_text(value):
            lines.append(label + as_text(value))
    return lines


def _add_tags(found: ImportResult, nodes: list[Row], edges: list[Row]) -> None:
    themes = [node for node in nodes if node.get("kind") != "project"]
    labels = {as_text(node.get("id")): as_text(node.get("label")) for node in themes}
    for edge in edges:
        entry = found.entries.get(found.id_for(as_text(edge.get("artifact_id"))))
        label = labels.get(as_text(edge.get("node_id")))
        if entry and label:
            found.put(replace(entry, tags=tuple(sorted({*entry.tags, label}))))


def _add_sources(found: ImportResult, edges: list[Row]) -> None:
    for edge in edges:
        entry = found.entries.get(found.id_for(as_text(edge.get("from_artifact_id"))))
        source = found.id_for(as_text(edge.get("to_artifact_id")))
        if edge.get("relation_type") == "merges" and entry and source in found.entries:
            found.put(replace(entry, sources=tuple(sorted({*entry.sources, source}))))


def _archive_older(found: ImportResult, types: dict[str, str]) -> None:
    seen: Counter[str] = Counter()
    for entry in sorted(found.entries.values(), key=lambda entry: entry.time, reverse=True):
        artifact_type = types[entry.id]
        seen[artifact_type] += 1
        if seen[artifact_type] > _HOT.get(artifact_type, 0):
            found.retire(entry.id)
