"""Read an entry from its slot in a page."""

import re
from collections.abc import Sequence

from memloop.base import replace
from memloop.format import comment, headings
from memloop.format.page import RECORD_TITLE
from memloop.format.slots import Shape, Slot
from memloop.markdown import containers
from memloop.model import Action, Entry, FileRole, Kind, MemoryFile, Role, Schema, context
from memloop.model.context import Context
from memloop.model.ids import derived_id
from memloop.model.schema import PERSONAL_ROLES, section_key
from memloop.text import dates, plain

_DATE_IN_TEXT = re.compile(rf"^[\[*(]{{0,2}}({dates.DAY})|\| [a-z]+: ({dates.DAY})\s*$", re.M)
_MARKUP_BEFORE_A_DATE = 6
_KINDS = {
    FileRole.NOTES: Kind.NOTE,
    FileRole.PINNED: Kind.PINNED,
    FileRole.CHANGES: Kind.CHANGE,
    FileRole.TOPIC: Kind.TOPIC,
    FileRole.SOURCE: Kind.SOURCE,
}


def read_entry(file: MemoryFile, slot: Slot, schema: Schema) -> Entry:
    text, stated = _content(slot)
    if file.role is FileRole.SOURCE:  # a pasted comment must not make it a copy of another entry
        stated = Entry()
    is_cold = headings.is_cold(file, slot.heading)
    section, group, is_strayed = _place(file, slot, stated, schema)
    if stated.history and stated.history[-1].action is Action.DELETED and not is_cold:
        is_cold = is_strayed = True  # a merge can write to one file only, so it is not archived yet
    role = schema.section(section).role
    if role in PERSONAL_ROLES and file.role is not FileRole.CONTEXT and not file.is_automatic:
        # It is only a heading of that name.
        role = Role.OTHER

    above, text = _context(slot, stated, text, section, group)
    time = stated.time
    if slot.shape is Shape.RECORD and (title := RECORD_TITLE.match(text)):
        text = (title[2] + text[title.end() :]).strip()
        time = time or dates.normal(title[1])

    entry = replace(
        stated,
        id=stated.id or _id_from_content(file, slot, section, group, time, text),
        context=above,
        context_parts=0,
        is_lead=slot.is_lead or stated.is_lead,
        is_item=slot.shape is Shape.ITEM,
        is_unstamped=not stated.id,
        text=text,
        time=time,
        date=_date(text, time, slot),
        section=section,
        group=group,
        role=role,
        file=file,
        kind=_kind(file, slot, role),
        is_cold=is_cold,
        is_strayed=is_strayed,
        has_no_secret=comment.says_no_secret(slot.raw),
        # The brief gives the pinned file whole, to everyone.
        scope="" if file.role is FileRole.PINNED else stated.scope,
    )
    return replace(entry, status=entry.written_status) if is_cold else entry


def runs_newest_first(typed_dates: Sequence[str]) -> bool:
    """Tell whether a section's hand-typed dates show that its author adds at the top."""
    pairs = list(zip(typed_dates, typed_dates[1:]))
    return sum(a > b for a, b in pairs) > 3 * sum(a < b for a, b in pairs)


def _place(file: MemoryFile, slot: Slot, stated: Entry, schema: Schema) -> tuple[str, str, bool]:
    """Return an entry's section and subheading, and whether a merge left it under another."""
    section, group = headings.place(file.role, slot.heading, slot.group, schema)
    is_strayed = _is_strayed(slot, stated.section, section)
    if stated.section and (is_strayed or headings.is_cold(file, slot.heading)):
        section = stated.section
    return section, group or stated.group, is_strayed


def _context(slot: Slot, stated: Entry, text: str, section: str, group: str) -> tuple[Context, str]:
    """Return the context from an entry's place and from its own text, and the text without it."""
    above = slot.context
    if slot.group and slot.group != group:  # in an archive's batch, that names the section
        above = tuple(part for part in above if part != context.part(slot.group))
    is_variant = slot.heading != section and section_key(slot.heading) == section_key(section)
    if is_variant and not slot.was_saved and dates.find_in_text(slot.heading[:200])[0]:
        above = (context.part(slot.heading), *above)
    if stated.context_parts:
        brought, text = context.taken_from(text, stated.context_parts)
        return above + brought, text
    if stated.group and not slot.group:
        above += (context.part(stated.group),)
    return above, text


def _is_strayed(slot: Slot, stated_section: str, section: str) -> bool:
    """Tell whether a merge put the entry under the wrong heading.

    When two branches add to neighbouring sections, a union merge repeats the heading between them.
    Under any other heading the heading rules, so that an entry can be moved by hand.
    """
    if not (slot.heading_repeats and stated_section):
        return False
    return section_key(stated_section) != section_key(section)


def _id_from_content(
    file: MemoryFile, slot: Slot, section: str, group: str, time: str, text: str
) -> str:
    parts = [section_key(section), group, time, plain.one_line(text)]
    if file.role in (FileRole.TOPIC, FileRole.SOURCE) and "/" in file.public.name:
        parts.append(file.name)
    if slot.twins_before:
        parts.append(str(slot.twins_before))
    return derived_id(*parts)


def _content(slot: Slot) -> tuple[str, Entry]:
    """Return the text without its bullet or heading marks, and what the comment states."""
    raw = plain.with_newlines(slot.raw)
    stated = Entry()
    if found := comment.PATTERN.search(raw):
        stated = comment.read(found)
        before, after = raw[: found.start()], raw[found.end() :]
        if after.startswith("\n"):
            before = before.rstrip()
        raw = before + after
    first, _, rest = raw.partition("\n")
    if slot.shape is Shape.ITEM and (bullet := containers.marker(first)):
        rest = _dedent(rest, containers.content_indent(first))
        first = first[len(bullet) :]
    elif slot.shape is Shape.RECORD:
        if all(line.startswith("    ") for line in rest.split("\n") if line.strip()):
            rest = _dedent(rest, 4)
        first, rest = first.lstrip("# "), rest.strip("\n")
    return comment.unescape(f"{first}\n{rest}".strip()), stated


def _dedent(text: str, width: int) -> str:
    return re.sub(rf"(?m)^(?: {{1,{width}}}|\t)", "", text) if text else ""


def _kind(file: MemoryFile, slot: Slot, role: Role) -> Kind:
    if file.role in _KINDS:
        return _KINDS[file.role]
    is_cold = headings.is_cold(file, slot.heading)
    if role is Role.CHANGES and (is_cold or file.role is FileRole.PENDING):
        return Kind.CHANGE
    if file.role is not FileRole.CONTEXT:
        return Kind.NOTE
    if role is Role.LOG or slot.shape is Shape.RECORD:
        return Kind.CHECKPOINT
    is_given = role in (Role.STATE, Role.CONVENTIONS) or slot.was_saved
    return Kind.NOTE if is_cold or is_given else Kind.TOPIC


def _date(text: str, time: str, slot: Slot) -> str:
    if found := _DATE_IN_TEXT.search(text.partition("\n")[0][:2000]):
        day = found[1] or found[2]
        if dates.normal(day):
            return day
    if time:
        return time[:10]
    day, at = dates.find_in_text(text[:200].partition("\n")[0])
    if day and at <= _MARKUP_BEFORE_A_DATE:
        return day
    for above in (*reversed(slot.context), slot.heading):
        if in_heading := dates.find_in_text(above[:200])[0]:
            return in_heading
    return day if day <= dates.today() else ""  # a later one is a deadline
