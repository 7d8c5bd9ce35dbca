"""Turn a slot in a file into an entry."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from memloop.format import comment, names
from memloop.format.entry import Entry
from memloop.format.ids import derived_id
from memloop.format.page import ARCHIVE, LOG, RECORD_TITLE
from memloop.format.schema import Schema, section_key
from memloop.format.slot import Slot
from memloop.markdown import containers
from memloop.text import dates, plain

_DATE_IN_TEXT = re.compile(rf"^[\[*(]{{0,2}}({dates.DAY})|\| [a-z]+: ({dates.DAY})\s*$", re.M)
_RETIRED = {"archived": "archived", "done": "archived", "superseded": "superseded", "retracted": "retracted"}
_KINDS = {names.MEMORY: "note", names.PINNED: "pinned", names.CHANGES: "change", names.AUTO_CHANGES: "change"}


def read_entry(name: str, slot: Slot, schema: Schema) -> Entry:
    text, fields = _content(slot)
    cold = is_cold(name, slot.heading)
    section, group = place(name, slot.heading, slot.group, schema)
    # When two branches add to neighbouring sections, a union merge repeats the heading between them and
    # strands entries under the wrong one. Otherwise the heading rules, so an entry can be moved by hand.
    strayed = slot.heading_repeats and section_key(fields.get("section", section)) != section_key(section)
    section, group = fields.get("section", section) if cold or strayed else section, group or fields.get("group", "")
    if slot.shape == "record" and (timed := RECORD_TITLE.match(text)):
        text = timed[2] + text[timed.end() :]
        fields.setdefault("time", dates.normal(timed[1]))
    entry = Entry(**{**fields, "section": section, "group": group, "text": text.strip(), "file": name})
    entry.strayed = strayed
    entry.kind = _kind(name, slot, section)
    entry.scope = "" if name == names.PINNED else entry.scope  # the brief gives that file whole, to everyone
    entry.date = _date(entry, slot)
    wording = " ".join(entry.text.split()) + f"\0{slot.nth}" * bool(slot.nth)
    entry.id = entry.id or derived_id(section_key(section), group, entry.time, wording)
    if cold:
        entry.cold = True
        entry.status = _RETIRED.get([{"action": ""}, *life(entry)][-1]["action"], "archived")
    return entry


def life(entry: Entry) -> list[dict[str, str]]:
    """The events that retired or restored an entry, in order."""
    return [event for event in entry.history if event["action"] in (*_RETIRED, "restored")]


def is_cold(name: str, heading: str) -> bool:
    return name == names.ARCHIVE or (name == names.CONTEXT and section_key(heading) == ARCHIVE)


@lru_cache(maxsize=1024)
def place(name: str, heading: str, group: str, schema: Schema) -> tuple[str, str]:
    """The section that a heading stands for, and the subheading that is left."""
    if _KINDS.get(name) in ("change", "pinned"):
        return (names.PINNED_SECTION if name == names.PINNED else names.CHANGES_SECTION), group
    if name == names.CONTEXT:
        own = (names.STATE_SECTION, names.LOG_SECTION, names.ARCHIVE_SECTION)
        known = {section_key(section): section for section in own}
        title = not heading or "context" in section_key(heading)
        return known.get(section_key(heading), names.STATE_SECTION if title else heading), group
    if name == names.ARCHIVE and heading.lower().startswith("archived "):
        heading = heading[len("archived ") :]
    elif name == names.ARCHIVE and (not heading or "archive" in section_key(heading).split()):
        heading, group = group or names.ARCHIVE_SECTION, ""
    section = schema.find(heading)
    return (section.name if section else heading or names.NO_SECTION), group


def runs_newest_first(typed_dates: Sequence[str]) -> bool:
    """Whether a section's hand-typed dates show that its author adds at the top."""
    return len(set(typed_dates)) > 1 and list(typed_dates) == sorted(typed_dates, reverse=True)


def _content(slot: Slot) -> tuple[str, dict[str, Any]]:
    raw = plain.with_newlines(slot.raw)
    found = comment.PATTERN.search(raw)
    if found:
        before, after = raw[: found.start()], raw[found.end() :]
        raw = before.rstrip() + after if after.startswith("\n") else before + after
    first, _, rest = raw.partition("\n")
    if slot.shape == "item" and (bullet := containers.marker(first)):
        first, rest = first[len(bullet) :], _dedent(rest, containers.content_indent(first))
    elif slot.shape == "record":
        indented = all(line.startswith("    ") for line in rest.split("\n") if line.strip())
        first, rest = first.lstrip("# "), _dedent(rest, 4 * indented).strip("\n")
    return comment.unescape(f"{first}\n{rest}".strip()), comment.read(found) if found else {}


def _dedent(text: str, width: int) -> str:
    return re.sub(rf"(?m)^(?: {{1,{width}}}|\t)", "", text) if text and width else text


def _kind(name: str, slot: Slot, section: str) -> str:
    if name == names.CONTEXT:
        if section == names.CHANGES_SECTION and section_key(slot.heading) == ARCHIVE:
            return "change"
        if section_key(slot.heading) == LOG or section == names.LOG_SECTION or slot.shape == "record":
            return "checkpoint"
        return "note" if section == names.STATE_SECTION or is_cold(name, slot.heading) else "topic"
    if name == names.ARCHIVE:
        return "change" if section == names.CHANGES_SECTION else "note"
    return _KINDS.get(name, "topic")


def _date(entry: Entry, slot: Slot) -> str:
    found = _DATE_IN_TEXT.search(entry.text.partition("\n")[0][:2000])
    if found and dates.normal(found[1] or found[2]):
        return found[1] or found[2]
    if entry.time:
        return entry.time[:10]
    found = re.search(dates.DAY, f"{slot.group} {slot.heading}")
    return dates.normal(found[0]) if found else ""
