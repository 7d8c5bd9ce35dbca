"""A project's sections, settings and grants, as plain data that the index can keep."""

from __future__ import annotations

import re
from functools import lru_cache

from memloop.errors import unknown
from memloop.format import names
from memloop.format.entry import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Section:
    def __init__(self, name: str, description: str = "", max_items: int = 0, format: str = "") -> None:
        self.name, self.description, self.format = name, description, format
        self.max_items = max_items  # 0 for no limit

    @property
    def is_prose(self) -> bool:
        return self.format.strip().lower() == "prose"

    @property
    def holds_one(self) -> bool:
        """Whether a new entry supersedes the old."""
        return self.is_prose and self.max_items == 1

    def dated(self, text: str, today: str) -> str:
        """The text with today's date where the format has one and the text has none."""
        fields = [field.strip() for field in self.format.removeprefix("- ").split("|")]
        if fields[0].startswith("YYYY-MM-DD") and not re.match(r"\d{4}-\d\d-\d\d", text):
            return f"{today} | {text}"
        label = fields[-1].removesuffix("YYYY-MM-DD")
        if len(fields) > 1 and label != fields[-1] and not re.search(re.escape(label) + r"\d{4}-\d\d", text):
            first, newline, rest = text.partition("\n")
            return f"{first} | {label}{today}{newline}{rest}"
        return text


class Schema:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.sections = [Section(**section) for section in data["sections"]]
        self.settings: dict[str, Any] = data["settings"]

    def find(self, name: str) -> Section | None:
        key = section_key(name)
        return next((section for section in self.sections if section_key(section.name) == key), None)

    def grant(self, principal: str) -> Grant:
        if principal not in self.data["grants"]:
            raise unknown("principal", principal, self.data["grants"] or ["(schema.yaml has no grants)"])
        return Grant(principal, **self.data["grants"][principal])


class Grant:
    """The scopes open to one principal. Writing implies reading, and anyone may read an unscoped entry."""

    def __init__(self, principal: str, read: list[str], write: list[str]) -> None:
        self.principal, self.read, self.write = principal, read, write

    def may_read(self, scope: str) -> bool:
        return not scope or any(covers(granted, scope) for granted in self.read + self.write)

    def may_write(self, scope: str) -> bool:
        return any(covers(granted, scope) for granted in self.write)


@lru_cache(maxsize=1024)
def section_key(heading: str) -> str:
    """What is left of a heading without its case, emphasis, emoji, number and date."""
    if heading.replace(" ", "").isalpha():
        return " ".join(heading.casefold().split())
    bare = re.sub(r"^\W{0,9}\d{1,2}[.)] |\d{4}-\d\d-\d\d", "", heading.casefold())
    return " ".join(re.findall(r"[^\W_]+(?:\+\+|#)?", bare)) or heading.casefold()


RESERVED = frozenset(
    map(section_key, [names.STATE_SECTION, names.LOG_SECTION, names.CHANGES_SECTION, names.PINNED_SECTION])
)
