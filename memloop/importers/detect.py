"""Tell which tool a path belongs to, and load it."""

from pathlib import Path

from memloop.base import MemloopError
from memloop.disk import fs
from memloop.hosts import transcripts
from memloop.importers import backup, change_memory, continuity, gitmem, mulch, nearby, notes
from memloop.importers.result import ImportResult, json_file
from memloop.model import Schema
from memloop.places import Folder, sync_copies

_SQLITE_HEADER = b"SQLite format 3"
_MOST_PEEKED = 20


def is_transcript(path: Path) -> bool:
    """Tell whether a path is a transcript, or a folder of them."""
    found = notes.files_in(path) if path.exists() else []
    if any(map(notes.is_markdown, found)):
        found = [file for file in found if file.parent == path]
    for file in [file for file in found if file.suffix == ".jsonl"][:_MOST_PEEKED]:
        for host in transcripts.HOSTS:
            reader = transcripts.reader_of(host)(str(file))
            reader.peek()
            if reader.is_understood:
                return True
    return False


def load(path: Path, folder: Folder, schema: Schema, project: str, *, team: bool) -> ImportResult:
    if not path.exists():
        raise MemloopError(f"{path} does not exist; check the path")
    if original := sync_copies.original_of(str(path.parent), path.name):
        return backup.load_copy(path, original, schema)
    path = _store_at(path)
    if (path / gitmem.CONFIG).exists():
        return gitmem.load(path, schema)
    if _is_change_memory(path):
        return change_memory.load(path, schema)
    if mulch.holds(path) or (path.suffix == ".jsonl" and path.parent.name == mulch.RECORDS):
        return mulch.load(path, schema, Path(folder.project))
    return _load_other(path, folder, schema, project, team=team)


def _load_other(
    path: Path, folder: Folder, schema: Schema, project: str, *, team: bool
) -> ImportResult:
    """Load a single file of data, or else Markdown notes."""
    if path.is_file() and not notes.is_markdown(path) and path.suffix.lower() != ".txt":
        return _load_file(path, schema, project, team=team)
    if path.is_dir() and not any(map(notes.is_markdown, notes.files_in(path))):
        raise MemloopError(
            f"{path} holds no store that memloop knows, and no Markdown; check the path"
        )
    # Notes from outside the project may be a person's own, so the team gets them only when asked.
    return notes.load(path, schema, team=team or fs.is_within(str(path), folder.project))


def _store_at(path: Path) -> Path:
    """Find the store that a path names: itself, the one it is in, or the one it holds."""
    if path.name in (gitmem.CONFIG, change_memory.LOG, mulch.RECORDS):
        return path.parent
    if (path / gitmem.CONFIG).exists() or _is_change_memory(path):
        return path
    inside = [path / name for name in nearby.stores_in(str(path))]
    if len(inside) > 1:
        names = ", ".join(store.name for store in inside)
        raise MemloopError(f"there are several stores here ({names}); name one")
    return inside[0] if inside else path


def _is_change_memory(path: Path) -> bool:
    return path.name == change_memory.FOLDER or (path / change_memory.LOG).exists()


def _load_file(path: Path, schema: Schema, project: str, *, team: bool) -> ImportResult:
    with path.open("rb") as file:
        is_database = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    data = continuity.read_database(path) if is_database else json_file(path)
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
