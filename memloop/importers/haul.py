"""What an importer found, and the checks that every importer needs on outside data."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from memloop.disk import files
from memloop.errors import MemloopError
from memloop.format.entry import Entry
from memloop.format.ids import derived_id
from memloop.store.intake import tidy
from memloop.text import dates, plain

MAX_BYTES = 256 * 2**20


class Haul:
    def __init__(self, tool: str) -> None:
        self.tool = tool
        self.entries: dict[str, Entry] = {}
        self.skipped: list[dict[str, str]] = []
        self.pinned = self.schema = ""
        self.topics: dict[str, str] = {}
        self.patches: dict[str, str] = {}

    def id(self, their_id: str) -> str:
        """Always the same for the same record, so that a second run adds nothing."""
        return derived_id(self.tool, their_id)

    def add(self, entry: Entry) -> Entry:
        if entry.id in self.entries:
            raise ValueError("an earlier record has the same id")
        entry.text, entry.date = tidy(entry.text), entry.date or entry.time[:10]
        entry.file = entry.file or entry.home
        self.entries[entry.id] = entry
        return entry

    def retire(self, id: str, action: str = "", time: str = "", author: str = "", detail: str = "") -> None:
        entry = self.entries[id]
        event = {"action": action, "time": time, "author": author, "detail": detail}
        self.entries[id] = entry.but(history=entry.history + [event] * bool(action)).in_archive()

    def skip(self, record: str, why: str) -> None:
        self.skipped.append({"record": record, "why": why})

    @contextmanager
    def record(self, name: str) -> Iterator[None]:
        """A record that is not as its format says is skipped and reported; the rest still arrive."""
        try:
            yield
        except KeyError as error:
            self.skip(name, f"it has no {error}")
        except (ValueError, MemloopError) as error:
            self.skip(name, str(error))

    def json_lines(self, path: Path) -> list[tuple[str, dict[str, Any]]]:
        found = []
        for number, line in enumerate(read(path).split("\n"), start=1):
            if line.strip():
                with self.record(f"{path.name}:{number}"):
                    found.append((f"{path.name}:{number}", parsed(line)))
        return found


def read(path: Path, limit: int = MAX_BYTES) -> str:
    return plain.with_newlines(files.read_text(str(path), limit))


def parsed(text: str) -> dict[str, Any]:
    try:
        return mapping(json.loads(text))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}, line {error.lineno})") from None


def json_file(path: Path) -> dict[str, Any]:
    try:
        return parsed(read(path))
    except ValueError as error:
        raise MemloopError(f"{path.name}: {error}; nothing was imported") from None


def mapping(value: object) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise ValueError(f"expected an object, not {type(value).__name__}")
    return value or {}


def items(value: object) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise ValueError(f"expected a list, not {type(value).__name__}")
    return value or []


def text(value: object) -> str:
    if isinstance(value, (dict, list)):
        raise ValueError(f"expected text, not {type(value).__name__}")
    return "" if value is None else str(value).encode("utf-8", "replace").decode()


def texts(value: object) -> list[str]:
    return [text(item) for item in items([value] if isinstance(value, str) else value) if text(item)]


def moment(value: object) -> str:
    if text(value) and not dates.normal(text(value)):
        raise ValueError(f"{text(value)[:40]!r} is not an ISO 8601 date")
    return dates.normal(text(value))


def fraction(value: object) -> float | None:
    if value is not None and not 0 <= float(text(value)) <= 1:
        raise ValueError("a confidence must be from 0 to 1")
    return None if value is None else round(float(text(value)), 3)
