"""A memory's schema: its sections and their roles, its settings and its grants."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from memloop.base import MemloopError, Record, Word, unknown

MAX_BRIEF = 10_000  # past this many UTF-16 units, Claude Code passes on only the first 2,000
MIN_BRIEF = 300

HOOKS_ARE_OFF = "The hooks are off here; `memloop config hooks on` turns them on."

_ON = ("on", "true", "yes", "1")
_OFF = ("off", "false", "no", "0")
_MAX_SCOPE_CHARS = 200


class Setting(Record):
    default: int
    meaning: str
    group: str = ""  # its mapping in schema.yaml; empty if it belongs to one machine
    low: int = 0
    high: int = 10**9

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def expected(self) -> str:
        return "on or off" if self.is_switch else f"a number from {self.low} to {self.high}"

    def parse(self, typed: object) -> int | None:
        """Read a value as people write it (`off`, `"8000"`, `8,000`); None if it is not valid."""
        word = str(typed).strip().lower()
        if self.is_switch:
            return word in _ON if word in _ON + _OFF else None
        digits = word.replace(",", "").replace("_", "").removesuffix(".0")
        if digits.isdecimal() and len(digits) < 12 and self.low <= int(digits) <= self.high:
            return int(digits)
        return None

    def spell(self, value: int) -> str:
        if self.is_switch:
            return "on" if value else "off"
        return str(value)


SETTINGS = {
    "brief_budget": Setting(9000, "size of the brief", "memloop", low=MIN_BRIEF, high=MAX_BRIEF),
    "trigger_chars": Setting(
        8000, "characters in MEMORY.md before a warning", "compression", low=1
    ),
    "keep_recent_decisions": Setting(5, "decisions that compress keeps", "compression"),
    "keep_recent_completed": Setting(3, "completed entries that compress keeps", "compression"),
    "max_checkpoints": Setting(40, "checkpoints that compress keeps in the log", "compression"),
    "max_log_lines": Setting(400, "lines that compress keeps in the log", "compression"),
    "keep_recent_changes": Setting(20, "changes that compress keeps at any age", "compression"),
    "max_change_days": Setting(30, "age at which compress archives other changes", "compression"),
    "share_patches": Setting(False, "keep the patches of the team's changes in git", "memloop"),
    "branch_files": Setting(False, "give each write for the team a new file", "memloop"),
    "hooks": Setting(True, "whether memloop runs in your sessions"),
    "nudge": Setting(True, "remind the model to save"),
    "nudge_every": Setting(8, "turns without a save before the reminder", low=1),
    "file_notes": Setting(True, "give the entries about a file when it is read or edited"),
    "prompt_notes": Setting(True, "give the entries that a prompt is clearly about"),
    "failure_notes": Setting(True, "give the entries that a failing command is clearly about"),
    "command_notes": Setting(True, "stop a command, or keep a turn going, for a rule"),
    "semantic_notes": Setting(False, "also match prompts by meaning, with a local model"),
    "subagent_brief": Setting(True, "give subagents a short brief"),
    "keep_instructions": Setting(True, "give your own words back after a compaction"),
    "compaction_checkpoints": Setting(
        True, "give the session's checkpoints back after a compaction"
    ),
    "auto_capture": Setting(True, "record changes after the agent edits files"),
    "history": Setting(True, "keep a record of each session"),
    "history_days": Setting(365, "age at which a session's record is erased", low=1, high=18_000),
}


def setting_named(typed: str) -> str:
    """Find a setting's name from a spelling such as `compression.trigger-chars`."""
    name = typed.lower().replace("-", "_").rpartition(".")[2]
    if name not in SETTINGS:
        raise unknown("setting", typed, SETTINGS)
    return name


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


def scope_covers(outer: str, inner: str) -> bool:
    """Tell whether a scope is within another: `team/core/auth`, but not `team/core-secrets`."""
    return not outer or inner == outer or inner.startswith(outer + "/")


def parse_scope(typed: str) -> str:
    parts = [part.strip() for part in typed.split("/") if part.strip()]
    has_bad_part = any(part in (".", "..", "*") or not part.isprintable() for part in parts)
    if has_bad_part or len(typed) > _MAX_SCOPE_CHARS:
        raise MemloopError(
            f"{typed[:40]!r} is not a scope; write names with slashes between, such as team/core"
        )
    return "/".join(parts)


class Grant(Record):
    """The scopes open to one principal. Writing implies reading."""

    principal: str
    read: tuple[str, ...]
    write: tuple[str, ...]

    def may_read(self, scope: str) -> bool:
        return not scope or any(scope_covers(granted, scope) for granted in self.read + self.write)

    def may_write(self, scope: str) -> bool:
        return any(scope_covers(granted, scope) for granted in self.write)

    def require_write(self, scope: str) -> None:
        if self.may_write(scope):
            return
        place = f"the scope {scope}" if scope else "entries without a scope"
        remedy = (
            f"use a --scope within {', '.join(self.write)}" if self.write else "it may only read"
        )
        raise MemloopError(f"{self.principal} may not write {place}; {remedy}")


class Schema:
    def __init__(
        self, sections: Iterable[Section], settings: dict[str, int], grants: Iterable[Grant]
    ) -> None:
        self.sections = list(sections)
        names = {section_key(section.name) for section in self.sections}
        has_rules = any(section.role is Role.CONVENTIONS for section in self.sections)
        if not has_rules and section_key(CONVENTIONS.name) not in names:
            self.sections.insert(1, CONVENTIONS)  # never last, where people append anything
        self.settings = settings
        self._grants = {grant.principal: grant for grant in grants}
        self._by_key = {section_key(section.name): section for section in self.sections}

    def find(self, heading: str) -> Section | None:
        return self._by_key.get(section_key(heading))

    def section(self, heading: str) -> Section:
        """Return the section that a heading stands for, whether or not the schema has it."""
        return self.find(heading) or Section(heading, usual_role(heading))

    def name_for(self, role: Role) -> str:
        """Return where an entry goes that needs a section with this role."""
        if role is not Role.OTHER:
            for section in self.sections:
                if section.role is role:
                    return section.name
        return FIXED_NAMES.get(role) or USUAL_NAMES[role]

    def grant(self, principal: str) -> Grant:
        if principal not in self._grants:
            raise unknown("principal", principal, self._grants or ["(schema.yaml has no grants)"])
        return self._grants[principal]

    def to_json(self) -> str:
        """Write the schema for the index to keep, so that a hook need not load a YAML parser."""
        sections = [section.as_dict() for section in self.sections]
        grants = [[grant.principal, grant.read, grant.write] for grant in self._grants.values()]
        return json.dumps([sections, self.settings, grants])

    @classmethod
    def from_json(cls, text: str) -> Schema:
        sections, settings, grants = json.loads(text)
        return cls(
            [Section(**{**fields, "role": Role(fields["role"])}) for fields in sections],
            settings,
            [Grant(principal, tuple(read), tuple(write)) for principal, read, write in grants],
        )
