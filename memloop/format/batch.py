"""Read the Markdown that `memloop save -` takes."""

from __future__ import annotations

import re

from memloop.errors import MemloopError, unknown
from memloop.format import names
from memloop.format.entry import Entry
from memloop.format.page import LOG, Page
from memloop.format.reading import read_entry
from memloop.format.schema import Schema

MAX_CHARS = 20_000_000
_OPTIONS = re.compile(r"<!-- *(supersedes?|from|tags?|scope|anchors?|expires?|confidence): *")
_NO_SCHEMA = Schema({"sections": [], "settings": {}, "grants": {}})


def read_batch(markdown: str) -> list[Entry]:
    """An entry may end in a comment with options: `<!-- supersedes:ID tag:auth -->`.

    An expiry or confidence in a form that files do not use, such as `30d`, is left in `unknown`.
    """
    if len(markdown) > MAX_CHARS or markdown.count("\n") > names.MAX_FILE_LINES:
        raise MemloopError(f"a batch may have {MAX_CHARS:,} characters; split it")
    page = Page(names.MEMORY, _OPTIONS.sub(r"<!-- id:new \1:", markdown))
    if page.parts[0].slots or not any(part.slots or part.key == LOG for part in page.parts):
        raise MemloopError("a batch needs a `## Section` heading with entries under it; nothing was saved")
    for block in (block for block in page.blocks if block.kind == "definition"):
        raise MemloopError(
            f"line {page.line_at(block.start)} is a link definition, not an entry; write the link inline"
        )
    entries = []
    for part, following in zip(page.parts, [*(part.start for part in page.parts[1:]), len(page.source)]):
        if part.key == LOG:
            log = Page(names.CONTEXT, page.source[part.start : following])
            entries += [read_entry(names.CONTEXT, slot, _NO_SCHEMA) for slot in log.slots]
        else:
            entries += [read_entry(names.MEMORY, slot, _NO_SCHEMA) for slot in part.slots]
    for entry in entries:
        for key in (key for key, _ in entry.unknown if key not in ("expires", "confidence")):
            raise unknown("option", key, ["supersedes", "from", "tag", "scope", "anchor", "expires", "confidence"])
    return [entry.but(text=f"{entry.group}: {entry.text}") if entry.group else entry for entry in entries]
