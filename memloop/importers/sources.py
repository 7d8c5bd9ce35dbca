"""Read the files that an import is from."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.model import fields
from memloop.text import plain

MAX_BYTES = 256 * 2**20


def read(path: Path, limit: int = MAX_BYTES) -> str:
    return plain.with_newlines(fs.read_text(str(path), limit))


def json_object(text: str) -> dict[str, Any]:
    try:
        return fields.as_mapping(json.loads(text))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}, line {error.lineno})") from None


def json_file(path: Path) -> dict[str, Any]:
    try:
        return json_object(read(path))
    except ValueError as error:
        raise MemloopError(f"{path.name}: {error}; nothing was imported") from None
