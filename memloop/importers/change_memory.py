"""Change Memory: change records, their patches, open items and constraints.

Open items become goals, and the constraints that a person added become gotchas.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memloop import git
from memloop.base import replace
from memloop.disk import fs
from memloop.importers import result
from memloop.importers.result import ImportResult
from memloop.model import FIXED_NAMES, Change, Entry, Kind, Role, Schema, files
from memloop.model.change import TYPES
from memloop.model.fields import as_moment, as_text, as_texts
from memloop.model.schema import USUAL_NAMES
from memloop.store import patches

FOLDER = ".change-memory"
LOG = "changes.jsonl"
_STOCK_CONSTRAINTS = (
    "Keep AI context compact",
    "Do not include full diffs by default",
    "Load detailed patches only when explicitly needed",
)
_BOILERPLATE = r" ?(?:Full patch stored locally\.|Review behavior and tests before release\.)"


def load(folder: Path, schema: Schema) -> ImportResult:
    found = ImportResult("Change Memory")
    for place, record in found.json_lines(folder / LOG):
        with found.skipping_if_bad(place):
            _take_change(found, folder, record)
    for path in sorted(folder.glob("summaries/archive_*.md")):
        for record in _archived(path):
            with found.skipping_if_bad(f"{path.name}: {record['id']}"):
                found.retire(_take_change(found, folder, record))
    if (folder / "index.json").exists():
        with found.skipping_if_bad("index.json"):
            _take_index(found, result.json_file(folder / "index.json"), schema)
    return found


def _take_change(found: ImportResult, folder: Path, record: dict[str, Any]) -> str:
    entry = Entry(
        id=found.id_for(as_text(record["id"])),
        kind=Kind.CHANGE,
        file=files.CHANGES,
        section=FIXED_NAMES[Role.CHANGES],
        text=_change(record).text,
        time=as_moment(record["timestamp"]),
        tags=as_texts(record.get("tags")),
        author=as_text(record.get("author")),
        branch=as_text(record.get("branch")),
        commit=as_text(record.get("commit")),
    )
    patch_name = re.split(r"[/\\]", as_text(record.get("patch_file")).replace("\0", ""))[-1][:200]
    entry = found.add(entry)
    path = folder / "patches" / patch_name
    if path.is_file() and fs.is_within(str(path), str(folder)):
        with found.skipping_if_bad(path.name):
            found.patches[entry.id] = patches.unpack(str(path))
            found.put(replace(entry, patch=entry.id))
    return entry.id


def _change(record: dict[str, Any]) -> Change:
    def paths(name: str) -> tuple[str, ...]:
        return tuple(map(git.unquote, as_texts(record.get(name))))

    classified = paths("added") + paths("modified") + paths("removed")
    others = tuple(path for path in paths("files") if path not in classified)
    reason = as_text(record.get("reason"))
    summary = re.sub(_BOILERPLATE, "", as_text(record["summary"]))
    change_type = as_text(record.get("type"))
    return Change(
        type=change_type if change_type in TYPES else "chore",
        summary=summary.removesuffix(f" Reason: {reason}."),
        reason=reason,
        added=paths("added"),
        modified=paths("modified") + others,
        removed=paths("removed"),
        risks=as_texts(record.get("risk")),
        tests=as_texts(record.get("tests")),
    )


def _archived(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the changes in a summary, each as the log would have it."""
    for block in re.split(r"(?m)^- (?=chg_)", result.read_source(path))[1:]:
        head, *details = re.split(r"\n[ \t]+- ", block.strip())
        fields = {}
        for line in details[1:]:
            name, _, value = line.partition(": ")
            fields[name] = value.replace("(none)", "").strip()
        yield {
            **dict(zip(("id", "type", "timestamp"), map(str.strip, head.split("|")))),
            "summary": details[0] if details else head,
            "files": fields.get("files", "").split(", "),
            "risk": fields.get("risk", "").split(" | "),
            "patch_file": fields.get("patch"),
        }


def _take_index(found: ImportResult, index: dict[str, Any], schema: Schema) -> None:
    constraints = [
        rule for rule in as_texts(index.get("constraints")) if rule not in _STOCK_CONSTRAINTS
    ]
    by_role = {Role.GOALS: list(as_texts(index.get("unresolved_items"))), Role.GOTCHAS: constraints}
    time = as_moment(index.get("last_session_at"))
    for role, items in by_role.items():
        for item in dict.fromkeys(filter(str.strip, items)):
            id = found.id_for(USUAL_NAMES[role] + item)
            found.add(Entry(id=id, section=schema.name_for(role), text=item, time=time))
