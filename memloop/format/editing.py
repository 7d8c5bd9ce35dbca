"""Add, change and remove entries in one file, in its own style, and check that no other entry changed."""

from __future__ import annotations

import re
from collections import Counter

from memloop.errors import MemloopError
from memloop.format import comment, names
from memloop.format.entry import Entry
from memloop.format.page import LOG, Page, Part, read_page
from memloop.format.reading import is_cold, read_entry, runs_newest_first
from memloop.format.schema import Schema, section_key
from memloop.format.slot import Slot
from memloop.markdown import containers
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import Edit, splice
from memloop.text import dates, plain

_UPDATED = re.compile(r"<!-- Updated: [^<>\n]* -->")
_PLAIN_LINE = re.compile(r" {0,5}(?:[-*+] )?(?:\w|`[^`])")


class Revision:
    """The edits planned for one page. `result` makes them all at once, so a batch parses only twice."""

    def __init__(self, page: Page, schema: Schema) -> None:
        self.page, self._schema = page, schema
        self._added: dict[str, list[Entry]] = {}
        self._changed: dict[Slot, Entry | None] = {}

    def add(self, heading: str, entry: Entry) -> None:
        self._added.setdefault(heading, []).append(entry)

    def change(self, slot: Slot, entry: Entry | None) -> None:
        """Put the entry in the slot; None empties it."""
        self._changed[slot] = entry

    @property
    def removes(self) -> bool:
        return None in self._changed.values()

    def result(self) -> str:
        page, changing = self.page, {slot.raw for slot in self._changed}
        for twin in (slot for slot in page.slots if slot.nth and slot.raw in changing):
            # Its id depends on the blocks before it, so it is written down before they change.
            self._changed.setdefault(twin, read_entry(page.name, twin, self._schema))
        self._wanted = Counter(_identity(s.heading, s.raw) for s in page.slots if s not in self._changed)
        edits = [self._replacement(slot, entry) for slot, entry in self._changed.items()]
        for heading in sorted(self._added, key=lambda heading: self._part(heading) is None):
            edits += self._additions(heading, self._added[heading])
        result = splice(page.source, edits + self._updated_stamp(), self._is_as_planned)
        if result is None:
            line = page.line_at(page.blocks[-1].start if page.blocks else 0)
            raise MemloopError(
                f"cannot edit {page.name} without changing other entries, so nothing was written; "
                f"look for a code fence or comment that is never closed, from line {line}"
            )
        return result

    def _is_as_planned(self, source: str) -> bool:
        slots = read_page(self.page.name, source).slots
        return Counter(_identity(slot.heading, slot.raw) for slot in slots) == self._wanted

    def _replacement(self, slot: Slot, entry: Entry | None) -> Edit:
        source = self.page.source
        if entry is None:
            gap = re.compile(r"[ \t]*(?:\r\n?|\n)").match(source, slot.end)
            spaced = gap and source.endswith(("\n\n", "\n\r\n"), 0, slot.start)
            return Edit(slot.start, gap.end() if gap and spaced else slot.end)
        if read_entry(self.page.name, slot, self._schema).text == entry.text:
            typed = plain.with_newlines(source[slot.start : slot.end])
            text = self._stamp(comment.PATTERN.sub("", typed).rstrip(), entry, slot.shape)
        else:
            text = self._render(entry, slot.shape, containers.marker(slot.raw) or "-")
        self._wanted[_identity(slot.heading, text)] += 1
        return Edit(slot.start, slot.end, text)

    def _part(self, heading: str) -> Part | None:
        key = section_key(heading)
        found = [part for part in self.page.parts if part.heading and part.key == key]
        if not found and heading == names.NO_SECTION and self.page.parts[0].slots:
            return self.page.parts[0]
        return next((part for part in reversed(found) if part.heading == heading), found[-1] if found else None)

    def _additions(self, heading: str, entries: list[Entry]) -> list[Edit]:
        part = self._part(heading)
        if part is None:
            at = self._place_for_section(heading)
            body = self._texts(entries, heading, []).lstrip("\n")
            return [Edit(at, at, self._spaced(at, at, f"\n## {heading}\n{body}", apart=True))]
        at_end = is_cold(self.page.name, heading) and self.page.name == names.CONTEXT
        slots = [slot for slot in part.slots if at_end or not slot.group]
        if part.placeholders and not slots:
            _, start, end, *_ = part.placeholders[0]
        elif self._adds_at_top(slots):
            start = end = slots[0].start
            entries = entries[::-1]
        else:
            start = end = part.end if at_end else part.own_end
        text = self._texts(entries, part.heading, slots)
        return [Edit(start, end, self._spaced(start, end, text, apart=text.startswith("\n")))]

    def _place_for_section(self, heading: str) -> int:
        order = [names.STATE_SECTION, names.LOG_SECTION, names.ARCHIVE_SECTION]
        later = order[order.index(heading) + 1 :] if self.page.name == names.CONTEXT else []
        return next((part.start for part in map(self._part, later) if part), len(self.page.source))

    def _adds_at_top(self, slots: list[Slot]) -> bool:
        if self.page.name != names.MEMORY:
            return False
        typed = (read_entry(self.page.name, s, self._schema) for s in slots if " at:" not in s.raw)
        return runs_newest_first([entry.date for entry in typed if entry.date])

    def _texts(self, entries: list[Entry], heading: str, neighbours: list[Slot]) -> str:
        """The entries as lines. One that needs a blank line above it starts with that line."""
        items = [slot for slot in neighbours if slot.shape == "item"][-2:]
        bullet = containers.marker(items[-1].raw) if items else "-"
        loose = len(items) == 2 and self.page.source[items[0].end : items[1].start] in ("\n", "\r\n")
        tight = not neighbours or (neighbours[-1].shape == "item" and not loose)
        pieces: list[str] = []
        for entry in entries:
            bullet = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), bullet) or "-"
            shape = self._shape(entry, heading)
            text = self._render(entry, shape, bullet)
            self._wanted[_identity(heading, text)] += 1
            first_prose = shape == "prose" and not neighbours and not pieces
            pieces.append(text if (tight and shape == "item") or first_prose else "\n" + text)
            tight = shape == "item" and not loose
        return "".join(pieces)

    def _spaced(self, start: int, end: int, text: str, *, apart: bool) -> str:
        source = self.page.source
        if start <= source.startswith("\ufeff") or source.endswith(("\n\n", "\n\r\n"), 0, start):
            text = text.removeprefix("\n")
        return text + "\n" if apart and source[end : end + 1].strip() else text

    def _shape(self, entry: Entry, heading: str) -> str:
        if entry.kind == "checkpoint" and (entry.time or section_key(heading) == LOG):
            return "record"
        section = self._schema.find(heading) if self.page.name == names.MEMORY else None
        return "prose" if section and section.is_prose else "item"

    def _render(self, entry: Entry, shape: str, bullet: str) -> str:
        """The plainest form of the entry that reads back as this text and nothing else."""
        text = comment.escape(entry.text)
        for form, body in _forms(text, entry, shape, bullet):
            written = self._stamp(body, entry, form)
            is_simple = form == "item" and "\n" not in text and text[0].isalnum()
            if is_simple or self._reads_back(written, entry):
                return written
        raise MemloopError("this text cannot be stored as one entry; reword its first line")

    def _reads_back(self, written: str, entry: Entry) -> bool:
        name, heading = (names.CONTEXT, names.LOG_SECTION) if entry.kind == "checkpoint" else (names.MEMORY, "x")
        page = Page(name, f"## {heading}\n{written}\n## after\n")
        if conflict_markers(written) or len(page.parts) != 3 or [slot.raw for slot in page.slots] != [written.strip()]:
            return False
        return read_entry(name, page.slots[0], self._schema).text.split() == entry.text.split()

    def _stamp(self, body: str, entry: Entry, shape: str) -> str:
        written = comment.write(entry)
        # On the last line of text, the comment makes that line unique, so a merge cannot align on it.
        if shape != "record" and ("\n" not in body or _PLAIN_LINE.match(body.rpartition("\n")[2])):
            return f"{body} {written}\n"
        indent = containers.content_indent(body.partition("\n")[0]) if shape == "item" else 0
        return f"{body}\n{' ' * indent}{written}\n"

    def _updated_stamp(self) -> list[Edit]:
        """magnum-memory keeps the time of the last write in a comment at the top."""
        stamps = (block for block in self.page.blocks[:9] if _UPDATED.fullmatch(self.page.text(block)))
        return [Edit(block.start, block.end, f"<!-- Updated: {dates.now()} -->\n") for block in stamps]


def _forms(text: str, entry: Entry, shape: str, bullet: str) -> list[tuple[str, str]]:
    first, newline, rest = text.partition("\n")
    if shape == "record":
        title = f"### {entry.time} — {first}" if entry.time else f"### {first}"
        # Indented, a body is a code block, in which a heading or an open fence means nothing.
        return [(shape, title + newline + rest), (shape, f"{title}\n\n{_indent(rest, 4)}")]
    width = len(bullet) + 1
    items = [f"{bullet} {first}{newline}{_indent(rest, width)}", f"{bullet}\n{_indent(text, width)}"]
    return [("prose", text)] * (shape == "prose") + [("item", item) for item in items]


def _indent(text: str, width: int) -> str:
    return "\n".join(" " * width + line if line else line for line in text.split("\n"))


def _identity(heading: str, raw: str) -> tuple[str, str]:
    return section_key(heading), plain.with_newlines(raw).strip()
