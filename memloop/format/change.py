"""The text of a change record. It is one line, so that a union merge can never splice two of them."""

from __future__ import annotations

import re

TYPES = ("feature", "fix", "refactor", "test", "docs", "chore")
FILE_KINDS = ("added", "modified", "removed", "renamed")
ARROW = " → "
_LISTS = (*FILE_KINDS, "risks", "tests")


class Change:
    """`fix: summary | reason: why | modified: a.py; b.py | risks: auth | tests: pytest`"""

    def __init__(self, type: str, summary: str, reason: str = "", **lists: list[str]) -> None:
        self.type, self.summary, self.reason = type, summary, reason
        self.lists = {name: lists.get(name, []) for name in _LISTS}

    @classmethod
    def parse(cls, text: str) -> Change:
        head, *rest = text.split(" | ")
        type, _, summary = head.partition(": ")
        if type not in TYPES:
            type, summary = "chore", head
        fields = {name: value for name, _, value in (field.partition(": ") for field in rest)}
        lists = {name: [*map(_read, fields[name].split("; "))] for name in _LISTS if name in fields}
        return cls(type, _read(summary), _read(fields.get("reason", "")), **lists)

    @property
    def text(self) -> str:
        fields = [f"{self.type}: {_write(self.summary)}"]
        if self.reason:
            fields.append(f"reason: {_write(self.reason)}")
        for name, values in self.lists.items():
            if values:
                fields.append(f"{name}: {'; '.join(_write(v).replace('; ', ';&#32;') for v in values)}")
        return " | ".join(fields)

    @property
    def headline(self) -> str:
        return f"{self.type}: {self.reason} ({self.summary})" if self.reason else f"{self.type}: {self.summary}"

    @property
    def files(self) -> list[str]:
        listed = (value for kind in FILE_KINDS for value in self.lists[kind] if not value.startswith("… "))
        return [path for value in listed for path in value.split(ARROW)]

    def to_dict(self) -> dict[str, object]:
        described = {"type": self.type, "summary": self.summary, "reason": self.reason}
        return {**described, "files": self.files, **self.lists}


def _write(value: str) -> str:
    return re.sub(r"\s+", " ", value).strip().replace("|", r"\|")


def _read(value: str) -> str:
    return value.replace(r"\|", "|").replace(";&#32;", "; ")
