"""Shorten Markdown so that what is left still reads as it did."""

from __future__ import annotations

import re

from memloop.text import plain

_FENCE = r"(?m)^([ \t]*)(`{3,}|~{3,})"
_TABLE_RULE = r"(?m)^[ \t]*\|? *:?-+:? *\|[-:| ]*$"


def shortened(text: str, limit: int, ending: str) -> str:
    """With `ending` after the cut. Code is closed, and no row or command is cut in half."""
    room = limit - plain.units(ending)
    cut = plain.shorten(text.rstrip(), room)
    if "\n" not in cut:
        return f"{cut} {ending}"
    if table := re.search(_TABLE_RULE, text):
        is_in_its_header = text.rfind("\n", 0, table.start() - 1) < len(cut) <= table.end() + 1
        if is_in_its_header:
            return f"{text[: table.end()]}\n\n  … {ending}"
    whole_lines, _, last = cut.rpartition("\n")
    if closing := _open_fence(whole_lines):
        indent = closing[: len(closing) - len(closing.lstrip())]
        return f"{whole_lines}\n{indent}…\n{closing}\n{indent}{ending}"
    if last.lstrip().startswith(("|", "`", "~")):
        return f"{whole_lines}\n\n  … {ending}"
    return f"{cut} {ending}"


def _open_fence(text: str) -> str:
    """The line that would close the code block in which the text ends."""
    closing = ""
    for indent, fence in re.findall(_FENCE, text):
        if not closing:
            closing = indent + fence
        elif fence.startswith(closing.strip()):
            closing = ""
    return closing
