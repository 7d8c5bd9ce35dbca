"""Write one entry as Markdown, in the plainest form that reads back as the same text."""

from __future__ import annotations

import re

from memloop.errors import MemloopError
from memloop.format import comment
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.format.slot import Shape
from memloop.markdown import containers
from memloop.markdown.outline import conflict_markers
from memloop.model import context, files
from memloop.model.entry import Entry, Kind
from memloop.model.schema import Schema
from memloop.model.sections import FIXED_NAMES, Role
from memloop.records import replace

_PLAIN_LINE = re.compile(r" {0,5}(?:[-*+] )?(?:\w|`[^`])")


def render(entry: Entry, shape: Shape, bullet: str, schema: Schema) -> str:
    """Its context is written in front of it, so that the file says the same to people."""
    entry = replace(entry, context_parts=len(entry.context))
    text = comment.escape(context.before(entry.context, entry.text))
    for form_shape, body in _forms(text, entry.time, shape, bullet):
        written = stamped(body, entry, form_shape)
        is_plain_item = form_shape is Shape.ITEM and "\n" not in text and text[0].isalnum()
        if is_plain_item or _reads_back(written, entry, schema):
            return written
    raise MemloopError("this text cannot be stored as one entry; reword its first line")


def stamped(body: str, entry: Entry, shape: Shape) -> str:
    """The body with the entry's comment at its end."""
    first_line = body.partition("\n")[0]
    last_line = body.rpartition("\n")[2]
    # On the last line of text, the comment makes that line unique, so a merge cannot align on it.
    if shape is not Shape.RECORD and ("\n" not in body or _PLAIN_LINE.match(last_line)):
        return f"{body} {comment.write(entry)}\n"
    indent = containers.content_indent(first_line) if shape is Shape.ITEM else 0
    return f"{body}\n{' ' * indent}{comment.write(entry)}\n"


def _forms(text: str, time: str, shape: Shape, bullet: str) -> list[tuple[Shape, str]]:
    """The ways to write the text, plainest first."""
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
