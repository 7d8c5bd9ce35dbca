"""A change record. Its text is one line, so that a union merge can never splice two of them."""

from __future__ import annotations

import re

from memloop.base import Record, unknown
from memloop.text import plain

TYPES = ("feature", "fix", "refactor", "test", "docs", "chore")
FILE_KINDS = ("added", "modified", "removed", "renamed")
ARROW = " → "  # between the old and the new path of a rename
MORE = "… "  # starts the item that counts the paths left out
_LISTS = (*FILE_KINDS, "risks", "tests")


class Change(Record):
    """`fix: summary | reason: why | modified: a.py; b.py | risks: auth | tests: pytest`"""

    type: str
    summary: str
    reason: str = ""
    added: tuple[str, ...] = ()
    modified: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    renamed: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Change:
        head, *rest = plain.one_line(text).split(" | ")  # a formatter may have wrapped it
        change_type, _, summary = head.partition(": ")
        if change_type not in TYPES:
            change_type, summary = "chore", head
        reason = ""
        lists = {}
        for field in rest:
            name, _, value = field.partition(": ")
            if name == "reason":
                reason = _unescape(value)
            elif name in FILE_KINDS:
                lists[name] = tuple(_read_paths(_unescape(item)) for item in value.split("; "))
            elif name in _LISTS:
                lists[name] = tuple(map(_unescape, value.split("; ")))
        return cls(change_type, _unescape(summary), reason, **lists)

    @property
    def text(self) -> str:
        fields = [f"{self.type}: {_escape(self.summary)}"]
        if self.reason:
            fields.append(f"reason: {_escape(self.reason)}")
        for name in _LISTS:
            items = getattr(self, name)
            if name in FILE_KINDS:
                items = [ARROW.join(map(as_code, item.split(ARROW))) for item in items]
            items = [_escape(item).replace("; ", ";&#32;") for item in items]
            if items:
                fields.append(f"{name}: {'; '.join(items)}")
        return " | ".join(fields)

    @property
    def headline(self) -> str:
        if self.reason:
            return f"{self.type}: {self.reason} ({self.summary})"
        return f"{self.type}: {self.summary}"

    @property
    def files(self) -> list[str]:
        paths = []
        for item in self.added + self.modified + self.removed + self.renamed:
            if not item.startswith(MORE):
                paths += item.split(ARROW)
        return paths

    def to_json(self) -> dict[str, object]:
        described = {"type": self.type, "summary": self.summary, "reason": self.reason}
        lists = {name: list(getattr(self, name)) for name in _LISTS}
        return {**described, "files": self.files, **lists}


def check_type(change_type: str) -> None:
    if change_type and change_type not in TYPES:
        raise unknown("type", change_type, TYPES)


def as_code(name: str) -> str:
    """Put a name in backticks, if a formatter would take part of it for emphasis or a link."""
    has_markup = any(sign in name for sign in ("*", "[", "<", "__", "/_")) or name.startswith("_")
    return f"`{name}`" if has_markup and "`" not in name else name


def _read_paths(item: str) -> str:
    return ARROW.join(map(_read_path, item.split(ARROW)))


def _read_path(path: str) -> str:
    if path.startswith("`") and path.endswith("`"):
        return path[1:-1]
    if "*" not in path and "\\" not in path:
        return path
    # As a formatter leaves a path that had no backticks: `src/**init**.py`, or `\_app.js`.
    return re.sub(r"\\([_*\[\]])", r"\1", re.sub(r"\*\*(\w+)\*\*", r"__\1__", path))


def _escape(value: str) -> str:
    return plain.one_line(value).replace("|", r"\|")


def _unescape(value: str) -> str:
    return value.replace(r"\|", "|").replace(";&#32;", "; ")
