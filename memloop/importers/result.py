"""What every importer shares: reading another tool's files, and gathering what they hold."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from memloop.base import MemloopError, replace
from memloop.disk import fs
from memloop.model import Entry, Event, context, fields
from memloop.model.ids import derived_id
from memloop.store.admission import tidy
from memloop.text import plain

MAX_BYTES = 256 * 2**20
_HOT = 60  # about what a brief can carry
_CURRENT = re.compile(r"(?i)active|current|progress|status|todo|brief|overview|(?:^|/)memory\.md")
_OUTDATED = re.compile(r"(?i)(?:^|[/_.-])(?:archived?|old|deprecated|legacy|backup)(?:$|[/_.-])")
_TURNS_FOR_THE_CURRENT = 4
_MARKUP = 10  # characters around an entry


class ImportResult:
    def __init__(self, tool: str, *, is_backup: bool = False) -> None:
        self.tool = tool
        self.is_backup = is_backup
        self.is_users_own = False
        self.entries: dict[str, Entry] = {}
        self.skipped: list[dict[str, str]] = []
        self.pinned = ""
        self.schema = ""
        self.topics: dict[str, str] = {}
        self.private_files: set[str] = set()  # the names of those that must stay out of git
        self.patches: dict[str, str] = {}

    def id_for(self, their_id: str) -> str:
        """Make an id that is the same for the same record, so that a second run adds nothing."""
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
        """Skip and report a record that is not as its format says, and let the rest arrive."""
        try:
            yield
        except KeyError as error:
            self.skip(record, f"it has no {error}")
        except (ValueError, MemloopError) as error:
            self.skip(record, str(error))

    def json_lines(self, path: Path) -> list[tuple[str, dict[str, Any]]]:
        """Yield each good line's place, such as `log.jsonl:3`, and its object."""
        found = []
        for number, line in enumerate(read_source(path).split("\n"), start=1):
            place = f"{path.name}:{number}"
            if line.strip():
                with self.skipping_if_bad(place):
                    found.append((place, json_object(line)))
        return found


def read_source(path: Path, limit: int = MAX_BYTES) -> str:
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
        return json_object(read_source(path))
    except ValueError as error:
        raise MemloopError(f"{path.name}: {error}; nothing was imported") from None


def is_current(name: str) -> bool:
    return bool(_CURRENT.search(name)) and not _OUTDATED.search(name)


def archive_all_but_the_current(found: ImportResult, by_file: dict[str, list[Entry]]) -> None:
    """Let the files take turns at the room. A current one has more turns, and an old one waits."""
    turns = []
    for name, entries in by_file.items():
        hot = [entry for entry in entries if not found.entries[entry.id].is_cold]
        latest = max((entry.date for entry in hot), default="")
        for at, group in enumerate(_best_first(hot)):
            turn = at // _TURNS_FOR_THE_CURRENT if is_current(name) else at
            turns.append(((not _OUTDATED.search(name), -turn, is_current(name), latest), group))
    room = _HOT
    for _, group in sorted(turns, key=lambda turn: turn[0], reverse=True):
        for entry in group if room <= 0 else ():
            found.retire(entry.id)
        room -= len(group)


def past_the_room(entries: list[Entry], room: int) -> list[Entry]:
    """List the entries that do not fit in so many characters. Sections and files take turns."""
    by_place: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        by_place.setdefault((entry.section, *entry.context[:1]), []).append(entry)
    turns = chain.from_iterable(zip_longest(*map(_best_first, by_place.values())))
    left_out: list[Entry] = []
    for group in sorted(filter(None, turns), key=lambda group: not group[0].is_standing):
        size = sum(len(" ".join([e.section, *e.context, e.text])) + _MARKUP for e in group)
        if size <= room:
            room -= size
        else:
            left_out += group
    return left_out


def _best_first(entries: list[Entry]) -> deque[list[Entry]]:
    """Order entries from the newest, or else the top, keeping the steps of a list together."""
    groups: list[list[Entry]] = []
    next_step = -1
    for entry in entries:
        _, number, count = context.split_step(entry.context)
        if count and 0 < next_step <= number:
            groups[-1].append(entry)
        else:
            groups.append([entry])
        next_step = number + 1 if count else -1
    return deque(sorted(groups, key=lambda group: group[0].date or "9", reverse=True))
