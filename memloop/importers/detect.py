"""Tell which tool a path belongs to, and load it."""

from __future__ import annotations

from pathlib import Path

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.importers import backup, change_memory, continuity, gitmem, notes, sources
from memloop.importers.result import ImportResult
from memloop.model.schema import Schema

_GITMEM_FOLDERS = (".gitmem", "memory", ".memory")
_OTHER_PLACES = (change_memory.FOLDER, "continuity.db", "memory-bank", ".serena/memories")
_SQLITE_HEADER = b"SQLite format 3"


def stores_in(project: Path) -> list[Path]:
    """The other tools' stores that are in their usual places."""
    found = [
        project / name for name in _GITMEM_FOLDERS if (project / name / gitmem.CONFIG).exists()
    ]
    return found + [project / name for name in _OTHER_PLACES if (project / name).exists()]


def load(path: Path, folder: Folder, schema: Schema, project: str, *, team: bool) -> ImportResult:
    if not path.exists():
        raise MemloopError(f"{path} does not exist; check the path")
    path = _store_at(path)
    if (path / gitmem.CONFIG).exists():
        return gitmem.load(path, schema)
    if _is_change_memory(path):
        return change_memory.load(path, schema)
    if path.is_file() and path.suffix.lower() not in (*notes.SUFFIXES, ".txt"):
        return _load_file(path, schema, project, team=team)
    if not notes.markdown_files(path):
        raise MemloopError(
            f"{path} holds no store that memloop knows, and no Markdown; check the path"
        )
    # Notes from outside the project may be a person's own, so the team gets them only when asked.
    return notes.load(path, schema, team=team or fs.is_within(str(path), folder.project))


def _store_at(path: Path) -> Path:
    """The store that the path names: itself, the one that it is in, or the one that it holds."""
    if path.name in (gitmem.CONFIG, change_memory.LOG):
        return path.parent
    if (path / gitmem.CONFIG).exists() or _is_change_memory(path):
        return path
    inside = stores_in(path)
    if len(inside) > 1:
        names = ", ".join(store.name for store in inside)
        raise MemloopError(f"there are several stores here ({names}); name one")
    return inside[0] if inside else path


def _is_change_memory(path: Path) -> bool:
    return path.name == change_memory.FOLDER or (path / change_memory.LOG).exists()


def _load_file(path: Path, schema: Schema, project: str, *, team: bool) -> ImportResult:
    with path.open("rb") as file:
        is_database = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    data = continuity.read_database(path) if is_database else sources.json_file(path)
    if data.get("format") == backup.FORMAT:
        return backup.load(data)
    if not is_database and data.get("format") != continuity.FORMAT:
        raise MemloopError(
            f"{path.name} is not an export of memloop or of claude-memory-mcp; check the path"
        )
    try:
        return continuity.load(data, schema, project, team=team)
    except (ValueError, RecursionError) as error:
        raise MemloopError(f"{path.name} is damaged: {error}; nothing was imported") from None
