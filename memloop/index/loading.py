"""Load a file for reading. Whatever is wrong with it becomes a problem to report, not an error."""

from __future__ import annotations

from functools import lru_cache

from memloop.disk import templates
from memloop.errors import MemloopError
from memloop.format import comment, headings, typed_secrets
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.format.slots import Slot
from memloop.index.facts import Facts, Problem, lines_in_log
from memloop.markdown.outline import conflict_markers
from memloop.model import files
from memloop.model.entry import Entry
from memloop.model.files import FileRole, MemoryFile
from memloop.model.schema import Schema
from memloop.model.sections import NO_HEADING
from memloop.places.folder import Folder
from memloop.records import replace
from memloop.secrets.redact import scrub, without
from memloop.text import plain


def load(folder: Folder, file: MemoryFile) -> tuple[str, Problem | None]:
    """Return the text, or else no text and the reason."""
    try:
        return folder.text(file), None
    except MemloopError as error:
        return "", Problem(str(error), is_unread=file.role is not FileRole.SOURCE)
    except OSError as error:
        return "", Problem(f"{file} cannot be read: {error.strerror}", is_unread=True)


def load_schema(folder: Folder) -> tuple[Schema, Problem | None]:
    """Load the project's schema; or the default, with what is wrong with the project's."""
    from memloop.format import schema_yaml  # only a change to the schema needs a YAML parser

    default = templates.schema_text()
    text, problem = load(folder, folder.schema_file)
    try:
        return schema_yaml.parse(text, default), problem
    except MemloopError as error:
        return schema_yaml.parse(default, default), Problem(scrub(str(error)), is_unread=True)


def safe_entry(file: MemoryFile, slot: Slot, schema: Schema) -> Entry:
    """Read an entry redacted. A secret typed by hand stays in its file, but goes no further."""
    entry = read_entry(file, slot, schema).with_labels(_safe_label)
    return entry if entry.has_no_secret else replace(entry, text=scrub(entry.text))


def facts_of(page: Page) -> Facts:
    facts = Facts(problems=_unresolved_conflicts(page))
    if page.file.role is FileRole.NOTES:
        return replace(facts, chars=len(_content(page.source)), headings=_headings(page))
    if page.file.role is FileRole.PINNED:
        safe = without(page.source, typed_secrets.secrets_in_page(page))
        return replace(facts, text=plain.for_model(safe)[: files.MAX_ENTRY_CHARS])
    if page.file.role is FileRole.TOPIC:
        return replace(facts, text=scrub(_description(page))[:200])
    if page.file.role is FileRole.SOURCE:
        return Facts(text="\n".join(page.globs))
    if page.file.role is FileRole.CONTEXT:
        log = [slot for slot in page.slots if headings.is_log(slot.heading)]
        return replace(facts, checkpoints=len(log), log_lines=_log_lines(log))
    return facts


def _headings(page: Page) -> tuple[str, ...]:
    parts = (part for part in page.parts if part.level > 1 or part.slots)
    return tuple(dict.fromkeys(_safe_label(part.heading) or NO_HEADING for part in parts))


def _description(page: Page) -> str:
    titles = (part.heading for part in page.parts if part.level == 1)
    return page.front.get("description") or next(titles, "")


def _content(source: str) -> str:
    return plain.for_model(comment.PATTERN.sub("", source))


def _log_lines(log: list[Slot]) -> int:
    return sum(lines_in_log(comment.PATTERN.sub("", slot.raw).strip()) for slot in log)


def _unresolved_conflicts(page: Page) -> tuple[Problem, ...]:
    remedy = "run `memloop doctor --fix`" if page.file.is_writable else "edit the file"
    return tuple(
        Problem(f"{page.file}:{page.line_at(start)}: merge conflict markers; {remedy}")
        for start, _ in conflict_markers(page.source)[:1]
    )


@lru_cache(maxsize=1024)
def _safe_label(text: str) -> str:
    return scrub(text)
