"""Find what a project has already that could be imported. A hook asks, so nothing is parsed."""

import os
from itertools import islice

from memloop.base import Record
from memloop.disk import fs
from memloop.places import Folder

GITMEM_CONFIG = "gitmem.config.json"
_GITMEM_FOLDERS = (".gitmem", "memory", ".memory")
_STORES = (".change-memory", "continuity.db", "memory-bank", ".serena/memories", ".mulch")
_RECORDS = "docs/adr doc/adr docs/adrs docs/decisions docs/architecture/decisions adr".split()
_DOCUMENTS = {
    ".cursor/rules": "Cursor's rules",
    ".claude/agent-memory": "subagents' notes",
    ".learnings": "notes",
    **dict.fromkeys(_RECORDS, "decision records"),
}


class Find(Record):
    what: str
    path: str


def stores_in(project: str) -> list[str]:
    """List the names of other memory tools' stores that are in their usual places."""
    names = [name for name in _GITMEM_FOLDERS if _is_at(project, f"{name}/{GITMEM_CONFIG}")]
    return names + [name for name in _STORES if _is_at(project, name)]


def importable(folder: Folder) -> list[Find]:
    project = folder.project
    found = [Find(name, os.path.join(project, name)) for name in stores_in(project)]
    for name, what in _DOCUMENTS.items():
        if _has_markdown(path := os.path.join(project, name)):
            found.append(Find(f"{what} in {name}", path))
    return found


def _is_at(project: str, name: str) -> bool:
    path = os.path.join(project, name)
    return os.path.exists(path) and fs.is_within(path, project)


def _has_markdown(place: str) -> bool:
    names = (name for _, _, names in islice(os.walk(place), 50) for name in names)
    return any(name.endswith((".md", ".mdc")) for name in names)
