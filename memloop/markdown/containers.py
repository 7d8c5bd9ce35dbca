"""Where a list item or a block quote ends.

mistune copies a container's lines into a new string, which loses their positions, and recurses.
Only the extent matters here, so it is measured in place, and nesting of any depth costs nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable

_MARKER = re.compile(r" {0,3}(?:[-+*]|\d{1,9}[.)])(?=[ \t\xa0]|$)")
_NESTING = re.compile(r"(?:[ \t]*(?:>[ ]?|(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$))){1,50}")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_NOT_PARAGRAPH = re.compile(
    r"#{1,6}(?:[ \t]|$)|[-*_ \t]{3,}$|=+$|<(?:!|\?|/?(?:div|pre|table|details)\b)"
)
# Nearly every item has this form, and one match is many times faster than a loop over its lines.
_PLAIN_ITEM = re.compile(r"- \S[^\n]*\n(?:  [^\n]*\n|[ ]?\n)*(?=- |#{1,6} |<!--|\Z)")


class _Leaf:
    """Follows a container's lines, to say whether an unindented line would continue them."""

    def __init__(self) -> None:
        self.fence = ""
        self.in_paragraph = False

    def feed(self, line: str) -> None:
        nested = _NESTING.match(line)
        content = line[nested.end() :] if nested else line
        text = content.strip()
        if self.fence:
            if text.startswith(self.fence) and not text.strip(self.fence[0]):
                self.fence = ""
        elif fence := _FENCE.match(text):
            self.fence, self.in_paragraph = fence[0], False
        elif not text or _NOT_PARAGRAPH.match(text):
            self.in_paragraph = False
        elif not content.startswith("    "):
            self.in_paragraph = True


def marker(line: str) -> str:
    """Return the bullet or number that opens a list item, with its indent, or nothing."""
    found = _MARKER.match(line.rstrip("\r\n"))
    return found[0] if found else ""


def content_indent(line: str) -> int:
    """Return the column at which the content of the item that `line` opens starts."""
    width = len(marker(line))
    rest = line.expandtabs(4)[width:].rstrip()
    gap = len(rest) - len(rest.lstrip(" "))
    return width + (gap if 1 <= gap <= 4 else 1)


def item_end(source: str, start: int, interrupts: Callable[[int], object]) -> int:
    if plain := _PLAIN_ITEM.match(source, start):
        return plain.end()
    first = _line_at(source, start)
    width = content_indent(first)
    content = first.expandtabs(4)[width:]
    after = start + len(first)
    if not content.strip() and not _line_at(source, after).strip():
        return after

    def inside(line: str) -> str | None:
        line = line.expandtabs(4)
        return line[width:] if not line.strip() or line.startswith(" " * width) else None

    return _end(source, after, content, inside, interrupts)


def quote_end(source: str, start: int, interrupts: Callable[[int], object]) -> int:
    def inside(line: str) -> str | None:
        return line if line[:4].lstrip(" ").startswith(">") else None

    first = _line_at(source, start)
    return _end(source, start + len(first), first, inside, interrupts)


def _end(
    source: str,
    at: int,
    first: str,
    inside: Callable[[str], str | None],
    interrupts: Callable[[int], object],
) -> int:
    leaf = _Leaf()
    leaf.feed(first)
    while line := _line_at(source, at):
        content = inside(line)
        if content is not None:
            leaf.feed(content)
        elif not line.strip() or not leaf.in_paragraph or interrupts(at):
            break
        at += len(line)
    return at


def _line_at(source: str, start: int) -> str:
    return source[start : source.find("\n", start) + 1 or len(source)]
