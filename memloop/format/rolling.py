"""Cut a large archive into small files, since a write parses the whole of each that it changes."""

from __future__ import annotations

from memloop.format.page import Page
from memloop.format.slots import Slot
from memloop.markdown.splice import line_ending
from memloop.model import context

PART_CHARS = 100_000


def cut(page: Page) -> list[str]:
    """Return texts that hold all of the page's, each opening with the headings that it is under."""
    newline = line_ending(page.source)
    texts = []
    start, opening = 0, ""
    for part in page.parts:
        for slot in part.slots:
            if slot.start - start > PART_CHARS and _stands_alone(slot):
                texts.append(opening + page.source[start : slot.start])
                headings = [(1, "Archive"), (part.level, part.heading), (3, slot.group)]
                lines = (f"{'#' * level} {title}" for level, title in headings if title)
                start, opening = slot.start, "".join(line + 2 * newline for line in lines)
    return [*texts, opening + page.source[start:]]


def _stands_alone(slot: Slot) -> bool:
    """Tell whether an entry means the same with nothing above it but its two headings."""
    return slot.context in ((), (context.part(slot.group),)) and not slot.is_indented
