"""Change Memory: change records, their patches, open items and constraints."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memloop import git
from memloop.disk import files, patches
from memloop.format import names
from memloop.format.change import TYPES, Change
from memloop.format.entry import Entry
from memloop.importers.haul import Haul, json_file, moment, read, text, texts

LOG = "changes.jsonl"
_STOCK = (
    "Keep AI context compact",
    "Do not include full diffs by default",
    "Load detailed patches only when explicitly needed",
)
_BOILERPLATE = r" ?(?:Full patch stored locally\.|Review behavior and tests before release\.)"


def load(folder: Path) -> Haul:
    haul = Haul("Change Memory")
    active = haul.json_lines(folder / LOG)
    archived = [found for path in sorted(folder.glob("summaries/archive_*.md")) for found in _archived(path)]
    for at, (place, record) in enumerate(active + archived):
        with haul.record(place):
            entry = haul.add(_entry(haul, record))
            if at >= len(active):
                haul.retire(entry.id)
            _take_patch(haul, folder, entry.id, text(record.get("patch_file")))
    with haul.record("index.json"):
        index = json_file(folder / "index.json") if (folder / "index.json").exists() else {}
        constraints = [rule for rule in texts(index.get("constraints")) if rule not in _STOCK]
        for section, found in [(names.GOALS, texts(index.get("unresolved_items"))), (names.GOTCHAS, constraints)]:
            for item in dict.fromkeys(filter(str.strip, found)):
                haul.add(
                    Entry(
                        id=haul.id(section + item),
                        section=section,
                        text=item,
                        time=moment(index.get("last_session_at")),
                    )
                )
    return haul


def _entry(haul: Haul, record: dict[str, Any]) -> Entry:
    paths = {kind: [*map(git.unquote, texts(record.get(kind)))] for kind in ("added", "modified", "removed")}
    sorted_already = {path for listed in paths.values() for path in listed}
    paths["modified"] += [p for p in map(git.unquote, texts(record.get("files"))) if p not in sorted_already]
    summary, reason = re.sub(_BOILERPLATE, "", text(record["summary"])), text(record.get("reason"))
    type = text(record.get("type"))
    change = Change(
        type if type in TYPES else "chore",
        summary.removesuffix(f" Reason: {reason}."),
        reason,
        risks=texts(record.get("risk")),
        tests=texts(record.get("tests")),
        **paths,
    )
    return Entry(
        id=haul.id(text(record["id"])),
        kind="change",
        section=names.CHANGES_SECTION,
        text=change.text,
        time=moment(record["timestamp"]),
        tags=texts(record.get("tags")),
        **{name: text(record.get(name)) for name in ("author", "branch", "commit")},
    )


def _archived(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for block in re.split(r"(?m)^- (?=chg_)", read(path))[1:]:
        head, *details = re.split(r"\n[ \t]+- ", block.strip())
        record: dict[str, Any] = dict(zip(("id", "type", "timestamp"), map(str.strip, head.split("|"))))
        fields = {name: value.strip() for name, _, value in (line.partition(": ") for line in details[1:])}
        record["summary"] = details[0] if details else head
        record["files"] = fields.get("files", "").replace("(none)", "").split(", ")
        record["risk"] = fields.get("risk", "").replace("(none)", "").split(" | ")
        yield f"{path.name}: {record['id']}", {**record, "patch_file": fields.get("patch")}


def _take_patch(haul: Haul, folder: Path, id: str, named: str) -> None:
    path = folder / "patches" / re.split(r"[/\\]", named.replace("\0", ""))[-1][:200]
    if path.is_file() and files.is_within(str(path), str(folder)):
        with haul.record(path.name):
            haul.patches[id] = patches.unpack(str(path))
            haul.entries[id].patch = id
