"""Load a file for reading. Whatever is wrong with it becomes a problem to report, not an error."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format import comment, names
from memloop.format.entry import Entry
from memloop.format.page import LOG, Page
from memloop.format.reading import read_entry
from memloop.format.schema import Schema
from memloop.format.slot import Slot
from memloop.markdown.outline import conflict_markers
from memloop.text import plain
from memloop.text.redact import scrub


def load(folder: Folder, name: str) -> tuple[str, str]:
    """The text, and the problem if it could not be had."""
    try:
        return files.decode(folder.read(name) or b"", name), ""
    except MemloopError as error:
        return "", str(error)
    except OSError as error:
        return "", f"{name} cannot be read: {error.strerror}"


def load_schema(folder: Folder) -> tuple[Schema, str]:
    """The project's schema; or the default, and what is wrong with the project's."""
    from memloop.format import schema_yaml

    default = files.read_text(files.bundled("templates", names.SCHEMA))
    text, problem = load(folder, names.SCHEMA)
    try:
        return schema_yaml.parse(text, default), problem
    except MemloopError as error:
        return schema_yaml.parse(default, default), scrub(str(error))


def safe_entry(name: str, slot: Slot, schema: Schema) -> Entry:
    """A secret typed by hand stays in its file, but goes no further."""
    entry = read_entry(name, slot, schema)
    entry.text, entry.section, entry.group = scrub(entry.text), _label(entry.section), _label(entry.group)
    entry.author, entry.tags = _label(entry.author), list(map(_label, entry.tags))
    entry.history = [{**event, "detail": _label(event["detail"])} for event in entry.history]
    return entry


def facts(page: Page) -> dict[str, Any]:
    found: dict[str, Any] = {"problems": _problems(page)}
    if page.name == names.MEMORY:
        found["chars"] = len(plain.for_model(comment.PATTERN.sub("", page.source)))
        headings = [part.heading for part in page.parts if part.level > 1 or part.slots]
        found["headings"] = list(dict.fromkeys(_label(heading) or names.NO_SECTION for heading in headings))
    elif page.name == names.PINNED:
        found["text"] = plain.for_model(scrub(page.source))[: names.MAX_ENTRY_CHARS]
    elif page.name == names.CONTEXT:
        log = [slot for part in page.parts if part.key == LOG for slot in part.slots]
        found["checkpoints"] = len(log)
        found["log_lines"] = sum(names.log_lines(comment.PATTERN.sub("", slot.raw).strip()) for slot in log)
    return found


def _problems(page: Page) -> list[str]:
    damage = {
        "merge conflict markers": [start for start, _ in conflict_markers(page.source)],
        "entries spliced by a merge": [slot.start for slot in page.slots if slot.spliced],
    }
    remedy = "run `memloop doctor --fix`" if page.name in names.WRITABLE else "edit the file"
    return [f"{page.name}:{page.line_at(starts[0])}: {what}; {remedy}" for what, starts in damage.items() if starts]


@lru_cache(maxsize=1024)
def _label(text: str) -> str:
    return text if text.replace(" ", "").isalpha() or not text else scrub(text)
