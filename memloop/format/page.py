"""Find the front matter, the sections and the entries of one memory file."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache

from memloop.format import comment, headings, slots
from memloop.format.slots import Shape, Slot, parted
from memloop.markdown import containers
from memloop.markdown.outline import Block, outline
from memloop.markdown.splice import WALL
from memloop.model import FileRole, MemoryFile, context, layers
from memloop.model.schema import CONVENTIONS, section_key
from memloop.text import dates, plain

# Not YAML: Cursor writes `globs: *.ts`, which no parser of that accepts.
_FRONT_MATTER_FIELD = re.compile(
    r"(?m)^ *([\w-]+):[ \t]*(?:[>|][-+]?)?(.*(?:\n(?:[ \t]+|(?=- ))(?![ \t]|[\w-]+:(?: |$)).*)*)"
)


RECORD_TITLE = re.compile(rf"({dates.MOMENT})(?:\s*[—–:-]+\s*|\s+|$)(.*)")
_PLACEHOLDER = re.compile(r"(?:[-*+] )?[_*]\(?(?:None yet|Not yet set)[^\n]*[_*]")
_EMPTY_ITEM = re.compile(r"(?:[-*+]|\d+[.)])(?:\s+\[ \])?(?:\s+<!--[^>]*-->)?")
_COMPACTION_MARKER = re.compile(r"###[^\n]*compaction \(\w+\)")
_OPENS_REGION = re.compile(r"\b(?:begin|start)\b", re.I)
_NAMES_A_FILE = re.compile(r"\b(?:memory|archive|context)\b", re.I)
_LINK_TO_A_NOTE = re.compile(r"[-*+] \[[^\]\n]*\]\([^):\n]+\.md\)")
WAYS_OF_WORKING = ("feedback", "user")  # two of the types of Claude Code's own notes


def front_matter_fields(front_matter: str) -> dict[str, str]:
    found = _FRONT_MATTER_FIELD.findall(plain.with_newlines(front_matter[:10_000]))
    return {key.lower(): plain.one_line(value).strip("\"'") for key, value in reversed(found)}


def front_matter_summary(front: dict[str, str]) -> str:
    return ": ".join(
        filter(None, [front.get("name") or front.get("title"), front.get("description")])
    )


class Part:
    """A section's heading and what follows it, up to the next section."""

    def __init__(self, heading: str, level: int, start: int, body: int) -> None:
        self.heading = heading
        self.key = section_key(heading)
        self.level = level
        self.start = start
        self.end = body
        self.own_end = body  # where its content ends, before any subheading
        self.slots: list[Slot] = []
        self.placeholders: list[Block] = []


class Page:
    def __init__(self, file: MemoryFile, source: str) -> None:
        self.file = file
        self.source = source
        self.blocks = outline(source)
        self.body_start = self.blocks[0].start if self.blocks else len(source)
        self.front = front_matter_fields(source[: self.body_start])
        self.parts = [Part("", 0, self.body_start, self.body_start)]
        if file.role is FileRole.TOPIC and (about := front_matter_summary(self.front)):
            self.parts[0].slots.append(Slot(0, self.body_start, Shape.PROSE, "", "", about))
        self._group = ""
        self._trail: list[Block] = []  # the headings that are open
        self._passage: list[Slot] = []
        self._title = _title([b for b in self.blocks if b.kind == "heading" and b.level == 1])
        self._prose_seen: Counter[tuple[str, str]] = Counter()
        self._item_places: dict[tuple[str, ...], list[object]] = {}
        at = 0
        while at < len(self.blocks):
            at = self._take(at)
        self._end_passage()
        self._mark_repeated_headings()
        if file.layer is layers.AUTO and self.front.get("type") and self.blocks:
            self._take_as_one()
        self.slots = [slot for part in self.parts for slot in part.slots]

    def text(self, block: Block) -> str:
        return self.source[block.start : block.end].strip()

    def line_at(self, offset: int) -> int:
        return self.source.count("\n", 0, offset) + 1

    @cached_property
    def sections(self) -> list[list[Slot]]:
        """The slots that are ranked together: those under alike headings, in one layer."""
        found: dict[tuple[str, bool], list[Slot]] = {}
        for part in self.parts:
            layer = headings.is_cold(self.file, part.heading)
            found.setdefault((part.key, layer), []).extend(part.slots)
        return list(filter(None, found.values()))

    @property
    def globs(self) -> list[str]:
        """The files that a rule is for, as Claude Code, Copilot and Cursor write them."""
        given = " ".join(self.front.get(key, "") for key in ("paths", "applyto", "globs"))
        found = re.findall(r"""(?:[^\s,"'\[\]{}]|\{[^{}]*\})+""", given)
        return [glob for glob in found if glob not in ("-", "**", "**/*")]

    @property
    def reach(self) -> context.Context:
        return (context.part(f"For {', '.join(self.globs)}"),) if self.globs else ()

    def _take(self, at: int) -> int:
        """File the block at this index, and any that belong with it. Returns the next index."""
        block = self.blocks[at]
        part = self.parts[-1]
        last = at
        if block.kind == "rule" or (block.kind == "comment" and self.text(block) == WALL):
            self._end_passage()
        if self._belongs_to_what_follows(block):
            return at + 1
        if block.kind in ("item", "prose"):
            if self._has_comment_below(at):
                last += 1
            shape = Shape.ITEM if block.kind == "item" else Shape.PROSE
            self._add(shape, block.start, self.blocks[last].end)
        elif block.kind == "heading":
            if self._opens_record(block):
                last = self._record_end(at)
                self._add(Shape.RECORD, block.start, self.blocks[last].end)
            elif self._open_heading(block):
                return at + 1
        part.end = self.blocks[last].end
        if not self._group:
            part.own_end = part.end
        return last + 1

    def _open_heading(self, block: Block) -> bool:
        """Tell whether it opens a section."""
        self._end_passage()
        self._trail = [*(above for above in self._trail if above.level < block.level), block]
        if block.level > 2 and self.parts[-1].level == 2:
            self._group = block.title
            return False
        self.parts.append(Part(block.title, block.level, block.start, block.end))
        self._group = ""
        return True

    def _end_passage(self) -> None:
        part = self.parts[-1]
        above = [
            context.part(heading.title)
            for heading in self._trail
            if heading.start != part.start and heading != self._title
        ]
        above[:0] = self.reach if self.file.role is FileRole.SOURCE else ()
        for slot in slots.in_context(self._passage, tuple(filter(None, above))):
            part.slots.append(slot if slot.id else self._counted(slot))
        self._passage = []

    def _counted(self, slot: Slot) -> Slot:
        """Count repeats. A bullet that one list repeats is one fact, unlike any other repeat."""
        key = self.parts[-1].key
        if slot.shape is Shape.PROSE:
            self._prose_seen[key, slot.raw] += 1
            return slot._replace(twins_before=self._prose_seen[key, slot.raw] - 1)
        if slot.shape is Shape.RECORD:
            return slot
        words = slot.raw[len(containers.marker(slot.raw)) :].split()
        places = self._item_places.setdefault((key, slot.group, *words), [])
        place = (self._passage[0].start, slot.context)
        if not places or places[-1] != place:
            places.append(place)
        return slot._replace(twins_before=len(places) - 1) if len(places) > 1 else slot

    def _belongs_to_what_follows(self, block: Block) -> bool:
        """Tell whether new entries go before a block: a rule, or another tool's region."""
        if block.kind == "comment":
            return _OPENS_REGION.search(self.text(block)) is not None
        return block.kind == "rule"

    def _opens_record(self, block: Block) -> bool:
        if block.level != 3:
            return False
        heading = self.parts[-1].heading
        timed = RECORD_TITLE.fullmatch(block.title)
        if self.file.role is FileRole.ARCHIVE:
            return timed is not None and len(timed[1]) > len("YYYY-MM-DD")
        if headings.is_personal_archive(self.file, heading):
            return timed is not None
        return self.file.role is FileRole.CONTEXT and headings.is_log(heading)

    def _record_end(self, first: int) -> int:
        last = first
        for at in range(first + 1, len(self.blocks)):
            block = self.blocks[at]
            text = self.text(block)
            has_comment = comment.PATTERN.search(text)
            if (block.kind == "heading" and block.level <= 3) or text == WALL:
                break
            if block.kind == "item" and has_comment:
                break  # a retired bullet, not a line of this record's body
            if has_comment or block.kind not in ("rule", "comment"):
                last = at
        return last

    def _has_comment_below(self, at: int) -> bool:
        if at + 1 == len(self.blocks) or self.blocks[at + 1].kind != "comment":
            return False
        if comment.OPENING in self.text(self.blocks[at]):
            return False
        return comment.PATTERN.fullmatch(self.text(self.blocks[at + 1])) is not None

    def _add(self, shape: Shape, start: int, end: int) -> None:
        part = self.parts[-1]
        raw = self.source[start:end].strip()
        is_indented = self.source.startswith(("    ", "\t"), start)
        slot = Slot(start, end, shape, part.heading, self._group, raw, is_indented=is_indented)
        if comment.OPENING in raw:
            self._passage += parted(self.source, slot)
        elif _PLACEHOLDER.fullmatch(raw):
            part.placeholders.append(Block(shape, start, end))
        elif self.file.layer is layers.AUTO and _LINK_TO_A_NOTE.match(raw):
            pass  # a line of its index
        elif not (_EMPTY_ITEM.fullmatch(raw) or _COMPACTION_MARKER.fullmatch(raw)):
            self._passage.append(slot)

    def _mark_repeated_headings(self) -> None:
        if self.file.role is not FileRole.NOTES:
            return
        counts = Counter(part.key for part in self.parts)
        for part in self.parts:
            if counts[part.key] > 1:
                part.slots = [slot._replace(heading_repeats=True) for slot in part.slots]

    def _take_as_one(self) -> None:
        """Make one entry of an auto memory's note, whose later paragraphs explain its first."""
        body, about = self.source[self.body_start :].strip(), self.front.get("description", "")
        text = body if plain.as_said(about) in plain.as_said(body) else f"{about}\n\n{body}"
        heading = CONVENTIONS.name if self.front["type"] in WAYS_OF_WORKING else ""
        self.parts = [Part(heading, 0, self.body_start, self.body_start)]
        self.parts[0].slots = [
            Slot(self.body_start, len(self.source), Shape.PROSE, heading, "", text)
        ]


def _title(top_headings: list[Block]) -> Block | None:
    """Return the heading that names the whole file, and so is no entry's context."""
    if len(top_headings) == 1 or (top_headings and _NAMES_A_FILE.search(top_headings[0].title)):
        return top_headings[0]
    return None


@lru_cache(maxsize=6)
def read_page(file: MemoryFile, source: str) -> Page:
    """Parse a file, with a cache: a write checks its result, and the index needs the same."""
    return Page(file, source)
