"""Add, change and remove entries in one file, in its own style, and check that no other changed."""

from __future__ import annotations

import re
from collections import Counter

from memloop.base import MemloopError, replace
from memloop.format import comment, headings, slots
from memloop.format.page import Page, Part, read_page
from memloop.format.reading import read_entry, runs_newest_first
from memloop.format.slots import Shape, Slot
from memloop.markdown import containers
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import WALL, Edit, splice
from memloop.model import FIXED_NAMES, Entry, FileRole, Kind, Role, Schema, context, files
from memloop.model.entry import typed_ones_as_written
from memloop.model.schema import NO_HEADING, same_numbers, section_key
from memloop.text import dates, plain

_PLAIN_LINE = re.compile(
    r" {0,3}(?:(?:[-*+]|\d+[.)]) +)?(?![-*+] |\d+[.)] |```|~~~|[#>|<])(?!.*\|.*\n *:?-)\S."
)
# The next line is blank, opens a block, or has a label as a trigger does.
_AFTER_A_PARAGRAPH = re.compile(r"\n[ \t]*(?:\n|[-*+>|#<=]|\d+[.)] |```|~~~|[\w ]{1,25}:)")


UPDATED = re.compile(r"<!-- Updated: [^<>\n]* -->")
_BLANK_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")


def render(entry: Entry, shape: Shape, bullet: str, schema: Schema) -> str:
    """Write an entry with its context in front, so that the file says the same to people."""
    entry = replace(entry, context_parts=len(entry.context))
    text = comment.escape(context.before(entry.context, entry.text))
    for form_shape, body in _forms(text, entry.time, shape, bullet):
        written = with_comment(body, entry, form_shape)
        is_plain_item = form_shape is Shape.ITEM and "\n" not in text and text[0].isalnum()
        if is_plain_item or _reads_back(written, entry, schema):
            return written
    raise MemloopError("this text cannot be stored as one entry; reword its first line")


def with_comment(body: str, entry: Entry, shape: Shape) -> str:
    """Add an entry's comment to its first paragraph, where deleting a later line leaves it."""
    end = len(body)
    if found := _AFTER_A_PARAGRAPH.search(body):
        end = found.start()
    if shape is not Shape.RECORD and ("\n" not in body or _PLAIN_LINE.match(body)):
        return f"{body[:end]} {comment.write(entry)}{body[end:]}\n"
    indent = containers.content_indent(body.partition("\n")[0]) if shape is Shape.ITEM else 0
    return f"{body}\n{' ' * indent}{comment.write(entry)}\n"


def _forms(text: str, time: str, shape: Shape, bullet: str) -> list[tuple[Shape, str]]:
    """List the ways to write the text, plainest first."""
    first, newline, rest = text.partition("\n")
    if shape is Shape.RECORD:
        title = f"### {time} — {first}" if time else f"### {first}"
        # Indented, a body is a code block, in which a heading or an open fence means nothing.
        return [(shape, title + newline + rest), (shape, f"{title}\n\n{_indent(rest, 4)}")]
    width = len(bullet) + 1
    forms = [
        (Shape.ITEM, f"{bullet} {first}{newline}{_indent(rest, width)}"),
        (Shape.ITEM, f"{bullet}\n{_indent(text, width)}"),
    ]
    if shape is Shape.PROSE:
        forms.insert(0, (Shape.PROSE, text))
    return forms


def _reads_back(written: str, entry: Entry, schema: Schema) -> bool:
    if conflict_markers(written):
        return False
    if entry.kind is Kind.CHECKPOINT:
        page = Page(files.CONTEXT, f"## {FIXED_NAMES[Role.LOG]}\n{written}\n## after\n")
    else:
        page = Page(files.MEMORY, f"## before\n{written}\n## after\n")
    if len(page.parts) != 3 or [slot.raw for slot in page.slots] != [written.strip()]:
        return False
    return read_entry(page.file, page.slots[0], schema).text.split() == entry.text.split()


def _indent(text: str, width: int) -> str:
    return "\n".join(" " * width + line if line else line for line in text.split("\n"))


class Revision:
    """The edits planned for one page. `result` makes them all at once."""

    def __init__(self, page: Page, schema: Schema) -> None:
        self.page = page
        self._schema = schema
        self._added: dict[str, list[Entry]] = {}
        self._changed: dict[Slot, Entry | None] = {}
        self._retired: set[Slot] = set()
        self._expected: Counter[tuple[str, str]] = Counter()  # the entries of the result

    def add(self, entry: Entry) -> None:
        self._added.setdefault(headings.heading_for(entry), []).append(entry)

    def change(self, slot: Slot, entry: Entry | None) -> None:
        """Put the entry in the slot; None empties it."""
        self._changed[slot] = entry

    def remove_retired(self, slot: Slot) -> None:
        """Remove the line of an entry that is in the archive, unless another stands under it."""
        self._changed[slot] = None
        self._retired.add(slot)

    @property
    def has_edits(self) -> bool:
        return bool(self._added or self._changed)

    @property
    def removes(self) -> bool:
        return None in self._changed.values()

    def result(self) -> str:
        page = self.page
        self._keep_needed_leads()
        self._fix_ids_of_twins()
        untouched = (slot for slot in page.slots if slot not in self._changed)
        self._expected = Counter(_identity(slot.heading, slot.raw) for slot in untouched)

        edits = [self._replacement(slot, entry) for slot, entry in self._changed.items()]
        # New sections go last, after any addition to the section that ends the file.
        for heading in sorted(self._added, key=lambda heading: self._part(heading) is None):
            edits.append(self._addition(heading, typed_ones_as_written(self._added[heading])))
        result = splice(page.source, edits + self._updated_stamps(), self._is_as_planned)
        if result is not None:
            self._check_contexts(read_page(page.file, result))
        if result is None:
            line = page.line_at(page.blocks[-1].start if page.blocks else 0)
            raise MemloopError(
                f"cannot edit {page.file} without changing other entries, so nothing was written; "
                f"look for a code fence or comment that is never closed, from line {line}"
            )
        return result

    def _keep_needed_leads(self) -> None:
        leads = [slot for slot in self._retired if slot.is_lead]
        for lead in sorted(leads, key=lambda lead: -lead.start):
            place = (*lead.context, slots.as_part(self._read(lead).text))
            staying = (slot for slot in self.page.slots if self._changed.get(slot, slot))
            if any(
                slot.heading == lead.heading and slot.context[: len(place)] == place
                for slot in staying
                if slot.start > lead.start
            ):
                del self._changed[lead]

    def _fix_ids_of_twins(self) -> None:
        """Write down the ids of repeated blocks, which depend on the ones before them."""
        changing = set(map(_words, self._changed))
        for slot in self.page.slots:
            if slot.twins_before and _words(slot) in changing:
                self._changed.setdefault(slot, self._read(slot))

    def _check_contexts(self, result: Page) -> None:
        """Refuse to leave an entry under another label or sentence than it had."""
        if any(e and e.text != self._read(slot).text for slot, e in self._changed.items()):
            return  # the user may be rewording that very sentence
        now = {(slot.raw, context.without_steps(slot.context)) for slot in result.slots}
        for slot in self.page.slots:
            if (
                slot not in self._changed
                and (slot.raw, context.without_steps(slot.context)) not in now
            ):
                raise MemloopError(
                    f"that would change what {self.page.file}:{self.page.line_at(slot.start)} "
                    "stands under, so nothing was written; edit the file by hand"
                )

    def _expect(self, heading: str, text: str) -> None:
        self._expected[_identity(heading, text)] += 1

    def _is_as_planned(self, source: str) -> bool:
        slots = read_page(self.page.file, source).slots
        return Counter(_identity(slot.heading, slot.raw) for slot in slots) == self._expected

    def _replacement(self, slot: Slot, entry: Entry | None) -> Edit:
        source = self.page.source
        if entry is None:
            blank_after = _BLANK_LINE.match(source, slot.end)
            if blank_after and self._follows_blank_line(slot.start):
                return Edit(slot.start, blank_after.end())
            return Edit(slot.start, slot.end)
        as_read = self._read(slot)
        brought = self._parts_brought(slot)
        # What its place says is not written again, or it would outlast a hand edit of that place.
        entry = replace(
            entry,
            context=as_read.context[len(as_read.context) - brought :],
            context_parts=brought,
            is_lead=entry.is_lead and not slot.is_lead,
        )
        if as_read.text == entry.text:
            as_typed = plain.with_newlines(source[slot.start : slot.end])
            text = with_comment(comment.PATTERN.sub("", as_typed).rstrip(), entry, slot.shape)
        else:
            bullet = containers.marker(slot.raw) or "-"
            text = render(entry, slot.shape, bullet, self._schema)
        self._expect(slot.heading, text)
        return Edit(slot.start, slot.end, text)

    def _parts_brought(self, slot: Slot) -> int:
        found = comment.PATTERN.search(slot.raw)
        count = comment.read(found).context_parts if found else 0
        return count if count <= slot.raw.count(context.SIGN) else 0

    def _addition(self, heading: str, entries: list[Entry]) -> Edit:
        part = self._part(heading)
        if part is None:
            at = self._place_for_section(heading)
            body = self._lines(entries, heading, []).lstrip("\n")
            return self._insertion(at, at, f"\n## {heading}\n{body}")
        # The personal archive mixes bullets and records, whose titles are not subheadings.
        goes_last = headings.is_personal_archive(self.page.file, heading)
        neighbours = [slot for slot in part.slots if goes_last or not slot.group]
        if part.placeholders and not neighbours:
            placeholder = part.placeholders[0]
            lines = self._lines(entries, part.heading, [])
            return self._insertion(placeholder.start, placeholder.end, lines)
        if self._adds_at_top(neighbours):
            return self._addition_at_top(part, entries, neighbours)
        at = part.end if goes_last else part.own_end
        return self._addition_at_end(part, at, entries, neighbours)

    def _addition_at_top(self, part: Part, entries: list[Entry], neighbours: list[Slot]) -> Edit:
        keeps_order = any(entry.context for entry in entries)
        lines = self._lines(entries if keeps_order else entries[::-1], part.heading, neighbours)
        return self._insertion(neighbours[0].start, neighbours[0].start, lines)

    def _addition_at_end(
        self, part: Part, at: int, entries: list[Entry], neighbours: list[Slot]
    ) -> Edit:
        if neighbours and _is_under_a_lead(neighbours[-1]) and not self._is_walled(part):
            # Or else people would read the new entries as more of that list.
            return self._insertion(at, at, f"\n{WALL}\n\n{self._lines(entries, part.heading, [])}")
        return self._insertion(at, at, self._lines(entries, part.heading, neighbours))

    def _is_walled(self, part: Part) -> bool:
        return self.page.source[: part.own_end].rstrip().endswith(WALL)

    def _part(self, heading: str) -> Part | None:
        """Find the last part with exactly this heading, or else the last with the same key."""
        top, *headed = self.page.parts
        alike = [part for part in headed if _is_same_section(part, heading)]
        exact = [part for part in alike if part.heading == heading]
        if alike:
            return (exact or alike)[-1]
        return top if heading == NO_HEADING and top.slots else None

    def _place_for_section(self, heading: str) -> int:
        if self.page.file.role is FileRole.CONTEXT and heading in headings.CONTEXT_ORDER:
            order = headings.CONTEXT_ORDER
            for later in order[order.index(heading) + 1 :]:
                if part := self._part(later):
                    return part.start
        return len(self.page.source)

    def _adds_at_top(self, neighbours: list[Slot]) -> bool:
        if self.page.file.role is not FileRole.NOTES:
            return False
        if neighbours and _is_under_a_lead(neighbours[0]):
            return False
        typed = (self._read(slot) for slot in neighbours if not slot.was_saved)
        return runs_newest_first([entry.date for entry in typed if entry.date])

    def _lines(self, entries: list[Entry], heading: str, neighbours: list[Slot]) -> str:
        """Return the entries as text, each after a blank line if it needs one."""
        items = [slot for slot in neighbours if slot.shape is Shape.ITEM]
        bullet = containers.marker(items[-1].raw) if items else "-"
        is_loose = self._is_loose_list(items)
        previous = neighbours[-1].shape if neighbours else None
        text = ""
        for entry in entries:
            bullet = _next_bullet(bullet)
            shape = self._shape(entry, heading)
            written = render(entry, shape, bullet, self._schema)
            self._expect(heading, written)
            opens_section = previous is None and shape is not Shape.RECORD
            continues_list = previous is shape is Shape.ITEM and not is_loose
            text += written if opens_section or continues_list else "\n" + written
            previous = shape
        return text

    def _is_loose_list(self, items: list[Slot]) -> bool:
        if len(items) < 2:
            return False
        return self.page.source[items[-2].end : items[-1].start] in ("\n", "\r\n")

    def _shape(self, entry: Entry, heading: str) -> Shape:
        if entry.kind is Kind.CHECKPOINT and (entry.time or headings.is_log(heading)):
            return Shape.RECORD
        if self.page.file.role is FileRole.NOTES and self._schema.section(heading).is_prose:
            return Shape.PROSE
        return Shape.ITEM

    def _insertion(self, start: int, end: int, text: str) -> Edit:
        """Make an insertion. If it starts with a blank line, it gets one at each side."""
        source = self.page.source
        if text.startswith("\n"):
            if source[end : end + 1].strip():
                text += "\n"
            is_at_top = start == 0 or (start == 1 and source.startswith("\ufeff"))
            if is_at_top or self._follows_blank_line(start):
                text = text[1:]
        return Edit(start, end, text)

    def _follows_blank_line(self, offset: int) -> bool:
        return self.page.source.endswith(("\n\n", "\n\r\n"), 0, offset)

    def _updated_stamps(self) -> list[Edit]:
        """Update the time of the last write, which magnum-memory keeps in a comment at the top."""
        return [
            Edit(block.start, block.end, f"<!-- Updated: {dates.now()} -->\n")
            for block in self.page.blocks[:9]
            if UPDATED.fullmatch(self.page.text(block))
        ]

    def _read(self, slot: Slot) -> Entry:
        return read_entry(self.page.file, slot, self._schema)


def _is_under_a_lead(slot: Slot) -> bool:
    return not slot.was_saved and (slot.is_lead or bool(context.without_steps(slot.context)))


def _words(slot: Slot) -> str:
    return plain.one_line(slot.raw[len(containers.marker(slot.raw)) :])


def _next_bullet(bullet: str) -> str:
    return re.sub(r"\d+", lambda number: str(int(number[0]) + 1), bullet) or "-"


def _identity(heading: str, raw: str) -> tuple[str, str]:
    return section_key(heading), plain.with_newlines(raw).strip()


def _is_same_section(part: Part, heading: str) -> bool:
    if not part.heading or part.key != section_key(heading):
        return False
    has_numbers = any(map(str.isdecimal, heading))  # another date makes it another section
    return not has_numbers or same_numbers(part.heading, heading)
