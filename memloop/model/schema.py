"""A project's sections and team settings, and the grants that open its scopes to a principal."""

from __future__ import annotations

import json
from collections.abc import Iterable

from memloop.errors import MemloopError, unknown
from memloop.model.sections import (
    CONVENTIONS,
    FIXED_NAMES,
    USUAL_NAMES,
    Role,
    Section,
    section_key,
    usual_role,
)
from memloop.records import Record

_MAX_SCOPE_CHARS = 200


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
