"""An entry as the library's users see it. Its attributes are the JSON fields, and never change."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from memloop.results import Result, Results

_IN_SOME_RESULTS = (
    "excerpt",
    "why",
    "commits",
    "notes",
    "similar",
    "session",
    "times_given",
    "stale",
    "remarks",
    "diff",
    "memory",
    "pinned",
    "package",
    "context",
)


@dataclass(repr=False)
class Entry:
    id: str = ""
    section: str = ""
    text: str = ""
    status: str = "live"
    date: str = ""
    time: str = ""
    author: str = ""
    file: str = ""
    tags: list[str] = field(default_factory=list)
    scope: str = ""
    anchors: list[str] = field(default_factory=list)
    expires: str = ""
    confidence: float | None = None
    supersedes: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    history: list[dict[str, str]] = field(default_factory=list, compare=False)

    # What one operation found out. Two entries are equal whatever these hold.
    excerpt: str = field(default="", compare=False)
    why: str = field(default="", compare=False)
    commits: list[dict[str, str]] = field(default_factory=list, compare=False)
    notes: list[str] = field(default_factory=list, compare=False)
    similar: list[Entry] = field(default_factory=list, compare=False)
    session: str = field(default="", compare=False)
    times_given: int = field(default=0, compare=False)
    stale: str = field(default="", compare=False)
    remarks: list[str] = field(default_factory=list, compare=False)
    diff: str = field(default="", compare=False)
    memory: str = field(default="", compare=False)

    # Of a change record.
    branch: str = field(default="", compare=False)
    commit: str = field(default="", compare=False)
    _change: dict[str, Any] = field(default_factory=dict, compare=False)

    pinned: bool = False
    package: str = ""
    context: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        data = asdict(self)
        data["similar"] = [other.to_dict() for other in self.similar]
        for name in _IN_SOME_RESULTS:
            if not data[name]:
                del data[name]
        if change := data.pop("_change"):
            return {**data, **change}
        del data["branch"], data["commit"]
        return data

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Entry {self.id} {self.status} {self.section}: {self.text[:60]!r}>"


class Entries(list[Entry]):
    """A list that also says how many were left out, and what the user should be told."""

    def __init__(self, entries: Iterable[Entry], more: int, notes: list[str]) -> None:
        super().__init__(entries)
        self.more = more
        self.notes = notes


def published(result: Result) -> Entry:
    data = result.to_json()
    data["similar"] = [published(Result(other)) for other in result.similar]
    data["branch"] = result.entry.branch
    attributes = {own.name: data.pop(own.name) for own in fields(Entry) if own.name in data}
    return Entry(**attributes, _change=data)


def all_published(results: Results) -> Entries:
    return Entries(map(published, results), results.more, results.notes)
