"""Sections, and the role that each plays. No other module knows a section by its name."""

from __future__ import annotations

import re
from functools import lru_cache

from memloop.records import Record, Word


class Role(Word):
    CONVENTIONS = "conventions"
    GOALS = "goals"
    DECISIONS = "decisions"
    GOTCHAS = "gotchas"
    COMPLETED = "completed"
    OTHER = "other"
    # These belong to the file format, and no schema can have them.
    STATE = "state"
    LOG = "log"
    CHANGES = "changes"
    PINNED = "pinned"


USUAL_NAMES = {
    Role.CONVENTIONS: "Conventions",
    Role.GOALS: "Active Goals",
    Role.DECISIONS: "Decisions",
    Role.GOTCHAS: "Gotchas",
    Role.COMPLETED: "Completed",
    Role.OTHER: "Notes",
}
FIXED_NAMES = {
    Role.STATE: "Current State",
    Role.LOG: "Checkpoint Log",
    Role.CHANGES: "Changes",
    Role.PINNED: "Pinned",
}
PERSONAL_ROLES = (Role.STATE, Role.LOG)  # only an entry in a personal file has one of these
NO_HEADING = USUAL_NAMES[Role.OTHER]
ARCHIVE_HEADING = "Archive"  # the cold part of the personal file
ARCHIVED_PREFIX = "Archived "  # before a section's name, in the team's archive

_DATE = "YYYY-MM-DD"


class Section(Record):
    name: str
    role: Role = Role.OTHER
    description: str = ""
    format: str = ""
    max_items: int = 0  # 0 for no limit

    @property
    def is_prose(self) -> bool:
        return self.format.strip().lower() == "prose"

    @property
    def holds_one(self) -> bool:
        """Whether a new entry supersedes the old."""
        return self.is_prose and self.max_items == 1

    def dated(self, text: str, today: str) -> str:
        """Add today's date to a text, where the format has a date and the text has none."""
        fields = [field.strip() for field in self.format.removeprefix("- ").split("|")]
        if fields[0].startswith(_DATE) and not re.match(r"\d{4}-\d\d-\d\d", text):
            return f"{today} | {text}"
        if len(fields) == 1 or not fields[-1].endswith(_DATE):
            return text
        label = fields[-1].removesuffix(_DATE)
        if re.search(re.escape(label) + r"\d{4}-\d\d", text):
            return text
        first, newline, rest = text.partition("\n")
        return f"{first} | {label}{today}{newline}{rest}"


# Every schema has this, whether or not it says so.
CONVENTIONS = Section(
    USUAL_NAMES[Role.CONVENTIONS],
    Role.CONVENTIONS,
    "Standing rules for the work. They are in every brief, so keep them few and short.",
)


@lru_cache(maxsize=1024)
def section_key(heading: str) -> str:
    """Reduce a heading to its words, without case, emphasis, emoji, number or date."""
    folded = heading.casefold()
    if heading.replace(" ", "").isalpha():
        return " ".join(folded.split())
    bare = re.sub(r"^\W{0,9}\d{1,2}[.)] |\d{4}-\d\d-\d\d", "", folded)
    return " ".join(re.findall(r"[^\W_]+(?:\+\+|#)?", bare)) or folded


def same_numbers(heading: str, other: str) -> bool:
    return re.findall(r"\d+", heading) == re.findall(r"\d+", other)


def usual_role(name: str) -> Role:
    """Return the role of a section that no schema gives one."""
    for role, fixed in FIXED_NAMES.items():
        if name == fixed:
            return role
    for role, usual in USUAL_NAMES.items():
        if section_key(name) == section_key(usual):
            return role
    return Role.OTHER


def is_reserved(name: str) -> bool:
    return section_key(name) in map(section_key, FIXED_NAMES.values())
