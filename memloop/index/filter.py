"""The one way to say which entries a query is about."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.index.tables import Term
from memloop.model.entry import CURRENT, Kind, Status
from memloop.model.files import AUTO_CHANGES, MemoryFile
from memloop.model.sections import Role
from memloop.records import Record
from memloop.rules.triggers import Cue
from memloop.text import plain


class Filter(Record):
    """An entry must meet every field that is set. In a tuple, any one value will do."""

    statuses: tuple[Status, ...] = ()
    kinds: tuple[Kind, ...] = ()
    sections: tuple[str, ...] = ()
    roles: tuple[Role, ...] = ()
    files: tuple[MemoryFile, ...] = ()
    all_tags: tuple[str, ...] = ()
    scope: str = ""  # this one, or one below it
    author_contains: str = ""
    author: str = ""  # the whole name, with or without an address after it
    since: str = ""
    before: str = ""
    branch: str | None = None
    id_starts: str = ""
    text_starts: str = ""
    text_contains: str = ""
    changed_path_contains: str = ""
    has: Term | None = None
    lacks: Term | None = None
    is_hot: bool = False
    is_strayed: bool = False
    is_doubtful: bool | None = None
    without_leads: bool = False
    without_automatic: bool = False  # the change records that hooks write
    without_plain_sources: bool = False  # those with no `applies when:`, which hosts load anyway
    # Only a person who is looking for entries sees the state of other branches.
    on_any_branch: bool = False


EVERYTHING = Filter(on_any_branch=True)
CURRENT_NOTES = Filter(statuses=CURRENT, kinds=(Kind.NOTE,))
OWN_KINDS = tuple(kind for kind in Kind if kind is not Kind.SOURCE)

_HAS_TERM = "row IN (SELECT row FROM terms WHERE type = ?"
_IS_CURRENT = "status = 'live' AND NOT expired"
_HAS_STATUS = {
    Status.LIVE: f"{_IS_CURRENT} AND NOT contested",
    Status.CONTESTED: "row IN (SELECT one FROM disputes) AND contested",
    Status.ARCHIVED: "status = 'archived' AND NOT expired",
    Status.SUPERSEDED: "status = 'superseded'",
    Status.RETRACTED: "status = 'retracted'",
    Status.EXPIRED: "expired",
}


class Selection:
    """A filter as SQL: the view to select from, a condition, and the values that it takes."""

    def __init__(self, only: Filter) -> None:
        self.view = "entries_anywhere" if only.on_any_branch else "entries"
        self.values: list[object] = []
        self._conditions: list[str] = []
        self._add_places(only)
        self._add_labels(only)
        self._add_text(only)
        self.where = " AND ".join(self._conditions) or "1"

    def _add_places(self, only: Filter) -> None:
        if only.statuses:
            self._add(_status_condition(only.statuses))
        if only.is_hot:
            self._add("status = 'live'")
        if only.is_strayed:
            self._add("strayed")
        if only.is_doubtful is not None:
            self._add("doubtful = ?", only.is_doubtful)
        if only.without_automatic:
            self._add("file <> ?", AUTO_CHANGES.name)
        if only.without_leads:
            self._add("NOT lead")
        self._add_one_of("kind", only.kinds)
        self._add_one_of("section", only.sections)
        self._add_one_of("role", only.roles)
        self._add_one_of("file", [file.name for file in only.files])
        if only.without_plain_sources:
            self._add(f"(kind <> 'source' OR {_HAS_TERM} AND term = ?))", Term.TRIGGERS, Cue.PROMPT)

    def _add_labels(self, only: Filter) -> None:
        if tags := {tag.casefold() for tag in only.all_tags}:
            has_all = f"term IN ({marks(len(tags))}) GROUP BY row HAVING count(*) = ?"
            self._add(f"{_HAS_TERM} AND {has_all})", Term.TAG, *tags, len(tags))
        if only.scope:
            self._add("instr(scope || '/', ?) = 1", only.scope + "/")
        if only.author_contains:
            self._add("instr(fold(author), fold(?))", only.author_contains)
        if only.author:
            self._add("instr(author || ' <', ?) = 1", only.author + " <")
        if only.since:
            self._add("moment >= ?", only.since)
        if only.before:
            self._add("moment <> '' AND moment < ?", only.before)
        if only.branch is not None:
            self._add("branch = ?", only.branch)

    def _add_text(self, only: Filter) -> None:
        if only.id_starts:
            self._add("id >= ? AND id < ?", only.id_starts, only.id_starts + "\U0010ffff")
        if only.text_starts:
            self._add("instr(text, ?) = 1", only.text_starts)
        if only.text_contains:
            self._add("instr(text, ?)", only.text_contains)
        if only.changed_path_contains:
            self._add(f"{_HAS_TERM} AND instr(term, ?))", Term.CHANGED, only.changed_path_contains)
        if only.has:
            self._add(f"{_HAS_TERM})", only.has)
        if only.lacks:
            self._add(f"NOT {_HAS_TERM})", only.lacks)

    def _add_one_of(self, column: str, values: Sequence[object]) -> None:
        if values:
            self._add(f"{column} IN ({marks(len(values))})", *map(str, values))

    def _add(self, condition: str, *values: object) -> None:
        self._conditions.append(condition)
        for value in values:
            self.values.append(plain.encodable(value) if isinstance(value, str) else value)


def marks(count: int) -> str:
    return ", ".join("?" * count)


def _status_condition(statuses: tuple[Status, ...]) -> str:
    if not set(CURRENT) <= set(statuses):
        choices = [_HAS_STATUS[status] for status in statuses]
    else:  # there is no need to work out which of them are contested
        others = [_HAS_STATUS[status] for status in statuses if status not in CURRENT]
        choices = [_IS_CURRENT, *others]
    return "(" + " OR ".join(f"({choice})" for choice in choices) + ")"
