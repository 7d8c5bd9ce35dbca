"""Read the Markdown that `memloop save -` takes."""

from __future__ import annotations

import re

from memloop.base import MemloopError, Record, unknown
from memloop.format import headings
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.model import Entry, Schema, context, files
from memloop.model.context import Context
from memloop.secrets.private import without_private

MAX_CHARS = 20_000_000
_OPTION_NAMES = ("supersedes", "from", "tag", "scope", "anchor", "expires", "confidence")
_OPTIONS = re.compile(r"<!-- *(supersedes?|from|tags?|scope|anchors?|expires?|confidence): *")
_NO_SCHEMA = Schema([], {}, [])


class Request(Record):
    """A new entry as a user asks for it. Values are as typed, such as `30d` or `low`."""

    section: str
    text: str
    supersedes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    scope: str = ""
    anchors: tuple[str, ...] = ()
    expires: str = ""
    confidence: float | str | None = None
    no_secret: bool = False
    context: Context = ()
    is_lead: bool = False


def read_batch(markdown: str) -> list[Request]:
    """Read a batch. An entry may end in options: `<!-- supersedes:ID tag:auth -->`."""
    if len(markdown) > MAX_CHARS or markdown.count("\n") > files.MAX_FILE_LINES:
        raise MemloopError(f"a batch may have {MAX_CHARS:,} characters; split it")
    page = Page(files.MEMORY, _OPTIONS.sub(r"<!-- id:new \1:", without_private(markdown)))
    _check_shape(page)
    ends = [*(part.start for part in page.parts[1:]), len(page.source)]
    entries = []
    for part, end in zip(page.parts, ends):
        if headings.is_log(part.heading):  # its entries are records, as in the personal file
            log = Page(files.CONTEXT, page.source[part.start : end])
            entries += [read_entry(log.file, slot, _NO_SCHEMA) for slot in log.slots]
        else:
            entries += [read_entry(page.file, slot, _NO_SCHEMA) for slot in part.slots]
    return list(map(_request, entries))


def _check_shape(page: Page) -> None:
    has_entries = any(part.slots or headings.is_log(part.heading) for part in page.parts)
    if page.parts[0].slots or not has_entries:
        raise MemloopError(
            "a batch needs a `## Section` heading with entries under it; nothing was saved"
        )
    for block in page.blocks:
        if block.kind == "definition":
            line = page.line_at(block.start)
            raise MemloopError(f"line {line} is a link definition, not an entry; write it inline")


def _request(entry: Entry) -> Request:
    # The comment's reader does not know the forms that only a command takes, such as `30d`.
    as_typed = dict(entry.unknown)
    for key in as_typed:
        if key not in _OPTION_NAMES:
            raise unknown("option", key, _OPTION_NAMES)
    above = (
        entry.context[1:] if entry.context[:1] == (context.part(entry.group),) else entry.context
    )
    return Request(
        context=above if context.without_steps(above) else (),  # bare numbers are only a style
        is_lead=entry.is_lead,
        section=entry.section,
        text=f"{entry.group}: {entry.text}" if entry.group else entry.text,
        supersedes=entry.supersedes,
        sources=entry.sources,
        tags=entry.tags,
        scope=entry.scope,
        anchors=tuple(entry.targets),
        expires=as_typed.get("expires", entry.expires),
        confidence=as_typed.get("confidence", entry.confidence),
        no_secret=entry.has_no_secret,
    )
