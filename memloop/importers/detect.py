"""Tell which tool a path belongs to, and load it."""

from __future__ import annotations

from pathlib import Path

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format.schema import Schema
from memloop.importers import backup, change_memory, continuity, gitmem, notes
from memloop.importers.haul import Haul, json_file

_GITMEM_FOLDERS = (".gitmem", "memory", ".memory")
_MARKDOWN_FOLDERS = ("memory-bank", ".serena/memories")


def stores_in(project: Path) -> list[Path]:
    """The other tools' stores that are in their usual places."""
    found = [project / name for name in _GITMEM_FOLDERS if (project / name / gitmem.CONFIG).exists()]
    usual = (".change-memory", "continuity.db", *_MARKDOWN_FOLDERS)
    return found + [project / name for name in usual if (project / name).exists()]


def load(path: Path, folder: Folder, schema: Schema, project: str, *, team: bool) -> Haul:
    if not path.exists():
        raise MemloopError(f"{path} does not exist; check the path")
    if path.name in (gitmem.CONFIG, change_memory.LOG):
        path = path.parent
    if (path / gitmem.CONFIG).exists():
        return gitmem.load(path)
    if (path / change_memory.LOG).exists() or path.name == ".change-memory":
        return change_memory.load(path)
    if inside := stores_in(path):
        if len(inside) > 1:
            raise MemloopError(f"there are several stores here ({', '.join(p.name for p in inside)}); name one")
        return load(inside[0], folder, schema, project, team=team)
    if path.is_file() and path.suffix.lower() not in (".md", ".markdown", ".txt"):
        return _load_file(path, project, team=team)
    if not notes.markdown_files(path):
        raise MemloopError(f"{path} holds no store that memloop knows, and no Markdown; check the path")
    # Notes from outside the project may be a person's own, so the team gets them only when asked.
    return notes.load(path, schema, team=team or files.is_within(str(path), folder.project))


def _load_file(path: Path, project: str, *, team: bool) -> Haul:
    with path.open("rb") as file:
        is_database = file.read(15) == b"SQLite format 3"
    data = continuity.read_database(path) if is_database else json_file(path)
    if data.get("format") == backup.FORMAT:
        return backup.load(data)
    if not is_database and data.get("format") != continuity.FORMAT:
        raise MemloopError(f"{path.name} is not an export of memloop or of claude-memory-mcp; check the path")
    try:
        return continuity.load(data, project, team=team)
    except (ValueError, RecursionError) as error:
        raise MemloopError(f"{path.name} is damaged: {error}; nothing was imported") from None
