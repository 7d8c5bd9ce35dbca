"""Scopes, and the grants that open them to a principal."""

from __future__ import annotations

from memloop.errors import MemloopError
from memloop.records import Record

_MAX_CHARS = 200


def covers(outer: str, inner: str) -> bool:
    """`team/core` covers `team/core/auth`, but not `team/core-secrets`."""
    return not outer or inner == outer or inner.startswith(outer + "/")


def parse(typed: str) -> str:
    parts = [part.strip() for part in typed.split("/") if part.strip()]
    has_bad_part = any(part in (".", "..", "*") or not part.isprintable() for part in parts)
    if has_bad_part or len(typed) > _MAX_CHARS:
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
        return not scope or any(covers(granted, scope) for granted in self.read + self.write)

    def may_write(self, scope: str) -> bool:
        return any(covers(granted, scope) for granted in self.write)

    def require_write(self, scope: str) -> None:
        if self.may_write(scope):
            return
        place = f"the scope {scope}" if scope else "entries without a scope"
        remedy = (
            f"use a --scope within {', '.join(self.write)}" if self.write else "it may only read"
        )
        raise MemloopError(f"{self.principal} may not write {place}; {remedy}")
