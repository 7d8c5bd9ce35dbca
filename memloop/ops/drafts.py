"""Check what a user gives for a new entry, and fill in what memloop knows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memloop.errors import MemloopError, unknown
from memloop.format import names
from memloop.format.entry import Entry
from memloop.format.ids import random_id
from memloop.format.schema import section_key
from memloop.store.intake import tidy
from memloop.store.store import Store
from memloop.text import dates

if TYPE_CHECKING:
    from memloop.store.write import Write

_CONFIDENCE = {"low": 0.3, "medium": 0.6, "high": 0.9}
_MAX_LABELS = 50


def draft(
    section: str,
    text: str,
    tags: Sequence[str],
    scope: str,
    anchors: Sequence[str],
    expires: str,
    confidence: float | str | None,
) -> Entry:
    text = tidy(text)
    if re.match(r"- +[^-\s]", text) and "\n- " not in text:  # typed with the bullet that formats show
        text = text[2:].replace("\n  ", "\n").lstrip()
    return Entry(
        section=section,
        text=text,
        tags=clean_tags(tags),
        scope=clean_scope(scope),
        prints=dict.fromkeys(listed(anchors), ""),
        expires=dates.parse(expires, "--expires", ahead=True) if expires else "",
        confidence=_confidence(confidence),
    )


def stamped(write: Write, entry: Entry) -> Entry:
    """The draft with its id, time, author, date and file."""
    store, section = write.store, write.store.schema.find(entry.section)
    entry = entry.but(id=random_id(), time=write.now, author=store.author)
    if entry.section == names.LOG_SECTION:
        entry.kind = "checkpoint"
    elif entry.section == names.STATE_SECTION and store.folder.worktree:
        entry.branch = store.folder.line_of_work
    elif entry.section == names.DECISIONS:
        entry.branch = store.folder.branch  # for `changes pr`
    entry.text = section.dated(entry.text, write.now[:10]) if section else entry.text
    entry.file = entry.home
    return entry


def section_named(store: Store, name: str) -> str:
    """A section of the schema, a personal one, or a heading that MEMORY.md already has."""
    known = [*(section.name for section in store.schema.sections), names.STATE_SECTION, names.LOG_SECTION]
    if store.principal:  # a heading is hidden along with its entries
        known += store.index.tally("section", "file = ?", (names.MEMORY,))
    else:
        known += store.index.facts().get(names.MEMORY, {}).get("headings", [])
    found = [section for section in known if section_key(section) == section_key(name)]
    if not found:
        raise unknown("section", name, known)
    return found[0]


def listed(values: str | Sequence[str] | None) -> list[str]:
    found = list(dict.fromkeys([values] if isinstance(values, str) else values or []))
    if len(found) > _MAX_LABELS:
        raise MemloopError(f"an entry may have {_MAX_LABELS} tags, anchors or links; give fewer")
    return [value for value in found if value]


def clean_tags(tags: str | Sequence[str]) -> list[str]:
    return listed([part.strip().lstrip("#") for tag in listed(tags) for part in tag.split(",")])


def clean_scope(scope: str) -> str:
    parts = [part.strip() for part in scope.split("/") if part.strip()]
    if any(part in (".", "..", "*") or not part.isprintable() for part in parts) or len(scope) > 200:
        raise MemloopError(f"{scope[:40]!r} is not a scope; write names with slashes between, such as team/core")
    return "/".join(parts)


def _confidence(given: float | str | None) -> float | None:
    if given is None or given == "":
        return None
    try:
        value = _CONFIDENCE.get(str(given).lower()) or float(given)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise MemloopError("--confidence must be a number from 0 to 1, or low, medium or high")
    return round(value, 3)
