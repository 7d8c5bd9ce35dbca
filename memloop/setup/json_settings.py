"""Read and write a host's JSON settings, keeping their comments and layout."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from memloop.base import MemloopError
from memloop.text import plain

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\r\n]*|/\*[\s\S]*?\*/')
_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


def load(name: str, text: str) -> dict[str, Any]:
    try:
        bare = without_comments(text.removeprefix("\ufeff"))
        settings = json.loads(bare.rstrip() or "{}")
    except json.JSONDecodeError as error:
        raise MemloopError(
            f"{name}:{error.lineno}: not plain JSON ({error.msg}); fix it, or edit it by hand"
        ) from None
    if not isinstance(settings, dict):
        raise MemloopError(f"{name} is not a JSON object; fix it")
    return settings


def dump(name: str, settings: dict[str, Any], old: str) -> str:
    """Write the settings: as they were if nothing changed, and empty if nothing is left."""
    if settings == load(name, old):
        return old
    bare = without_comments(old)
    found = re.search(r'\n([ \t]+)"', bare)
    indent = found[1] if found else "  "
    if bare != old:
        text = (old if "{" in bare else old + "\n{}\n").replace("\r\n", "\n")
        return plain.saved_like(old, changed(text, settings, indent))
    if not settings:
        return ""
    ending = "\n" if not old or old.endswith("\n") else ""
    return plain.saved_like(old, json.dumps(settings, indent=indent, ensure_ascii=False) + ending)


@contextmanager
def member(parent: dict[str, Any], key: str, kind: type) -> Iterator[Any]:
    """Yield an object or list to change. It is made if missing, and dropped if left empty."""
    value = parent.setdefault(key, kind())
    if not isinstance(value, kind):
        raise MemloopError(
            f"the host's {key!r} setting has an unexpected form; nothing was changed"
        )
    yield value
    if not value:
        del parent[key]


class _Member(NamedTuple):
    key: str | None  # None in a list
    value: Any
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Replace comments with spaces, so that every offset and line number holds."""
    return _STRING_OR_COMMENT.sub(lambda m: m[1] or re.sub(r"[^\r\n]", " ", m[0]), text)


def changed(text: str, new: Any, indent: str) -> str:
    """Make a text say the new value, by one edit at a time."""
    while True:
        bare = without_comments(text)
        start = bare.index("{")
        old = _DECODER.raw_decode(bare, start)[0]
        if old == new:
            return text
        text = _nearer(text, bare, start, new, indent)


def _nearer(text: str, bare: str, opening: int, new: Any, indent: str) -> str:
    """Remove the first difference in the object or list that opens at an offset."""
    members, _ = _members(bare, opening)
    for at, member in enumerate(members):
        is_wanted = member.key in new if isinstance(new, dict) else new[at:][:1] == [member.value]
        if not is_wanted:
            return _without(text, bare, members, at)
        if isinstance(new, dict) and (value := new[member.key]) != member.value:
            if isinstance(value, (dict, list)) and type(value) is type(member.value):
                return _nearer(text, bare, member.value_start, value, indent)
            written = json.dumps(value, ensure_ascii=False) + _comments_in(text, member)
            return text[: member.value_start] + written + text[member.end :]
    return _with_next_member(text, bare, opening, new, indent)


def _next_member(members: list[_Member], new: Any, indent: str) -> str:
    """Write out the first member of the new object or list that the old one lacks."""
    if isinstance(new, list):
        return json.dumps(new[len(members)], indent=indent, ensure_ascii=False)
    present = {member.key for member in members}
    key = next(key for key in new if key not in present)
    return f"{json.dumps(key)}: {json.dumps(new[key], indent=indent, ensure_ascii=False)}"


def _with_next_member(text: str, bare: str, opening: int, new: Any, indent: str) -> str:
    members, closing = _members(bare, opening)
    opening_line = bare[bare.rfind("\n", 0, opening) + 1 : opening]
    outer = opening_line[: len(opening_line) - len(opening_line.lstrip())]
    written = f"\n{_next_member(members, new, indent)}".replace("\n", f"\n{outer}{indent}")
    place = len(text[:closing].rstrip())  # after any comment that ends the last line
    after = text[place:] if "\n" in text[place:closing] else f"\n{outer}{text[closing:]}"
    last = members[-1].end if members else place
    return text[:last] + "," * bool(members) + text[last:place] + written + after


def _without(text: str, bare: str, members: list[_Member], at: int) -> str:
    member = members[at]
    start = len(text[: member.start].rstrip())
    if text[start - 1] != bare[start - 1] and "\n" not in text[member.end : member.end + 2]:
        start = member.start  # a comment may run to the end of that line
    comments = _comments_in(text, member)
    if at + 1 < len(members):
        comma = bare.index(",", member.end)
        return text[:start] + comments + text[member.end : comma] + text[comma + 1 :]
    rest = comments + text[member.end :]
    if at == 0:
        return text[:start] + rest
    comma = bare.index(",", members[at - 1].end)
    return text[:comma] + text[comma + 1 : start] + rest


def _comments_in(text: str, member: _Member) -> str:
    inside = _STRING_OR_COMMENT.finditer(text, member.start, member.end)
    return "".join(f" {found[0]}\n" for found in inside if not found[1])


def _members(bare: str, opening: int) -> tuple[list[_Member], int]:
    """List an object's or list's members, with the offset of the closing bracket."""
    members = []
    at = _past_gap(bare, opening + 1)
    while bare[at] not in "}]":
        key, value_start = None, at
        if bare[opening] == "{":
            key, after_key = _DECODER.raw_decode(bare, at)
            value_start = _past_gap(bare, after_key)
        value, end = _DECODER.raw_decode(bare, value_start)
        members.append(_Member(key, value, at, value_start, end))
        at = _past_gap(bare, end)
    return members, at


def _past_gap(bare: str, at: int) -> int:
    gap = _GAP.match(bare, at)
    return gap.end() if gap else at
