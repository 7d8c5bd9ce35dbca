"""Change spans of a document and leave every other character as it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")  # with its ending, of any kind
WALL = "<!-- -->"
# Text can fuse with its neighbours: a paragraph above `---` becomes a heading, and an indented
# block joins the item before it. Blank lines part most such pairs, and an empty comment the rest.
_PADDINGS = ("", "\n", f"\n{WALL}\n\n")


class Edit(NamedTuple):
    """Put `text` in place of `source[start:end]`."""

    start: int
    end: int
    text: str = ""


def apply(source: str, edits: Iterable[Edit]) -> str:
    """Make the edits as given. Insertions at one place keep their order."""
    pieces, at = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [source[at : edit.start], edit.text]
        at = max(at, edit.end)
    return "".join([*pieces, source[at:]])


def splice(source: str, edits: list[Edit], accept: Callable[[str], bool]) -> str | None:
    """Edit whole lines, with the least padding that `accept` agrees to; None if it agrees to none.

    New lines get the document's line ending, and a document with no final newline still has none.
    """
    newline = line_ending(source)
    unfinished = source.lstrip("\ufeff")[-1:] not in ("", "\n", "\r")
    whole = source + newline if unfinished else source

    def moved(offset: int) -> int:
        return len(whole) if offset == len(source) else offset

    adds_at_end = any(edit.text and edit.end == len(source) for edit in edits)
    leaves_end_alone = all(edit.end < len(source) for edit in edits)
    for pad in _PADDINGS:
        padded = []
        for start, end, text in edits:
            new_text = pad + text + pad if text else pad
            padded.append(Edit(moved(start), moved(end), new_text.replace("\n", newline)))
        result = apply(whole, padded)
        if unfinished and (adds_at_end or leaves_end_alone):
            result = result.removesuffix(newline)
        if accept(result):
            return result
    return None


def line_ending(source: str) -> str:
    if "\n" not in source:
        return "\r" if "\r" in source else "\n"
    return "\r\n" if source.count("\r\n") * 2 > source.count("\n") else "\n"
