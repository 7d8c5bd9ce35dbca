"""What an importer found."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from memloop.errors import MemloopError
from memloop.importers import sources
from memloop.model.entry import Entry
from memloop.model.events import Event
from memloop.model.ids import derived_id
from memloop.records import replace
from memloop.store.rules import tidy


class ImportResult:
    def __init__(self, tool: str, *, is_backup: bool = False) -> None:
        self.tool = tool
        self.is_backup = is_backup
        self.entries: dict[str, Entry] = {}
        self.skipped: list[dict[str, str]] = []
        self.pinned = ""
        self.schema = ""
        self.topics: dict[str, str] = {}
        self.private_files: set[str] = set()  # the names of those that must stay out of git
        self.patches: dict[str, str] = {}

    def id_for(self, their_id: str) -> str:
        """Always the same for the same record, so that a second run adds nothing."""
        return derived_id(self.tool, their_id)

    def add(self, entry: Entry) -> Entry:
        if entry.id in self.entries:
            raise ValueError("an earlier record has the same id")
        return self.put(replace(entry, text=tidy(entry.text), date=entry.date or entry.time[:10]))

    def put(self, entry: Entry) -> Entry:
        self.entries[entry.id] = entry
        return entry

    def retire(self, id: str, event: Event | None = None) -> None:
        entry = self.entries[id].in_archive()
        self.put(entry.with_event(event) if event else entry)

    def skip(self, record: str, why: str) -> None:
        self.skipped.append({"record": record, "why": why})

    @contextmanager
    def skipping_if_bad(self, record: str) -> Iterator[None]:
        """A record that is not as its format says is skipped and reported. The rest arrive."""
        try:
            yield
        except KeyError as error:
            self.skip(record, f"it has no {error}")
        except (ValueError, MemloopError) as error:
            self.skip(record, str(error))

    def json_lines(self, path: Path) -> list[tuple[str, dict[str, Any]]]:
        """Each good line's place, such as `log.jsonl:3`, and its object."""
        found = []
        for number, line in enumerate(sources.read(path).split("\n"), start=1):
            place = f"{path.name}:{number}"
            if line.strip():
                with self.skipping_if_bad(place):
                    found.append((place, sources.json_object(line)))
        return found
