"""Remember the chunks of each large file, so that the next reading can pass over them."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable

from memloop.format.abridging import Chunk
from memloop.model.files import MemoryFile


def of(db: sqlite3.Connection, file: MemoryFile) -> list[Chunk]:
    found = db.execute("SELECT chunks FROM files WHERE name = ?", (file.name,)).fetchone()
    return [Chunk(*fields) for fields in json.loads(found[0] or "[]")] if found else []


def remember(db: sqlite3.Connection, file: MemoryFile, chunks: Iterable[Chunk]) -> None:
    written = json.dumps(list(chunks), ensure_ascii=False)
    db.execute("UPDATE files SET chunks = ? WHERE name = ?", (written, file.name))
