"""Check what a user gives for a new entry, and fill in what memloop knows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memloop.base import MemloopError, replace, unknown
from memloop.format import comment
from memloop.format.batch import Request
from memloop.index import Filter
from memloop.model import FIXED_NAMES, Anchor, Entry, FileRole, Kind, Role, Section, files, schema
from memloop.model.ids import random_id
from memloop.model.schema import same_numbers, section_key
from memloop.places import checkout
from memloop.secrets.private import without_private
from memloop.store.admission import tidy
from memloop.store.store import Store
from memloop.store.write import Write
from memloop.text import dates

_CONFIDENCE = {"low": 0.3, "medium": 0.6, "high": 0.9}


def draft(request: Request) -> Entry:
    """Make a request an entry, with its section, links and anchors still as they were typed."""
    text = tidy(without_private(request.text))
    if re.match(r"- +[^-\s]", text) and "\n- " not in text:  # with the bullet that formats show
        text = text[2:].replace("\n  ", "\n").lstrip()
    return Entry(
        section=request.section,
        text=text,
        context=request.context,
        is_lead=request.is_lead,
        supersedes=listed(request.supersedes),
        sources=listed(request.sources),
        tags=clean_tags(request.tags),
        scope=schema.parse_scope(request.scope),
        anchors=tuple(map(Anchor.parse, listed(request.anchors))),
        expires=dates.parse(request.expires, "--expires", ahead=True) if request.expires else "",
        confidence=_confidence(request.confidence),
        has_no_secret=request.no_secret or comment.says_no_secret(text),
    )


def stamped(write: Write, entry: Entry) -> Entry:
    """Return the draft with its id, time, author and date, in the file where it belongs."""
    folder = write.store.folder
    section = write.store.schema.section(entry.section)
    branch = entry.branch
    if section.role is Role.STATE and folder.checkout:
        entry = replace(
            entry, saved_on=folder.branch, commit=checkout.head_commit(folder.checkout)[:8]
        )
    if section.role is Role.STATE and folder.worktree:
        branch = folder.line_of_work
    elif section.role is Role.DECISIONS:
        branch = folder.branch  # for `changes pr`
    return replace(
        entry,
        id=random_id(),
        time=write.now,
        author=write.store.author,
        text=section.dated(entry.text, write.now[:10]),
        role=section.role,
        kind=Kind.CHECKPOINT if section.role is Role.LOG else entry.kind,
        branch=branch,
    ).at_home()


def section_named(store: Store, typed: str) -> Section:
    """Find a section of the schema, a personal one, or a heading that the notes already have."""
    known = [section.name for section in store.schema.sections]
    known += [FIXED_NAMES[Role.STATE], FIXED_NAMES[Role.LOG]]
    if store.principal:  # a heading is hidden along with its entries
        known += store.index.count_by_section(Filter(kinds=(Kind.NOTE,), is_hot=True))
    else:
        known += store.facts(FileRole.NOTES).headings
    for name in known:
        if name.casefold() == typed.strip().casefold():
            section = store.schema.section(name)
            return replace(section, name=name) if "20" in name else section
    for name in known:
        is_another_day = (
            "20" in typed and not store.schema.find(name) and not same_numbers(name, typed)
        )
        if section_key(name) == section_key(typed) and not is_another_day:
            return store.schema.section(name)
    raise unknown("section", typed, known)


def listed(values: str | Sequence[str] | None) -> tuple[str, ...]:
    """Take one value or several, each once."""
    found = dict.fromkeys([values] if isinstance(values, str) else values or [])
    if len(found) > files.MAX_LABELS:
        raise MemloopError(
            f"an entry may have {files.MAX_LABELS} tags, anchors or links; give fewer"
        )
    return tuple(filter(None, found))


def clean_tags(tags: str | Sequence[str]) -> tuple[str, ...]:
    return listed([part.strip().lstrip("#") for tag in listed(tags) for part in tag.split(",")])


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
