"""What every entry goes through before it is written."""

from __future__ import annotations

from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.entry import Entry
from memloop.text import plain
from memloop.text.redact import redact

_MAX_FIELD_CHARS = 2000


def tidy(text: str) -> str:
    """Text as it is stored: valid UTF-8, with plain line ends and no space around it."""
    if len(text) > names.MAX_ENTRY_CHARS:
        raise MemloopError(f"an entry may have {names.MAX_ENTRY_CHARS:,} characters; put this in a topic file")
    text = plain.with_newlines(text.encode("utf-8", "replace").decode())
    text = text.replace("\0", "").removeprefix("\ufeff").strip()
    if not plain.visible(text).strip():
        raise MemloopError("the text is empty; say what to remember")
    return text


def cleaned(entry: Entry) -> tuple[Entry, list[str]]:
    """The entry without secrets in any field, and the kinds that were found."""
    text, secrets = redact(tidy(entry.text))

    def field(value: str) -> str:
        if not value or value.isalpha():
            return value[:_MAX_FIELD_CHARS]
        safe, found = redact(value)
        secrets.extend(found)
        return plain.shorten(plain.one_line(plain.visible(safe)), _MAX_FIELD_CHARS)

    single = {name: field(getattr(entry, name)) for name in ("author", "scope", "section", "group", "branch")}
    history = [{**e, "author": field(e["author"]), "detail": field(e["detail"])} for e in entry.history]
    tags = [tag for tag in dict.fromkeys(map(field, entry.tags)) if tag]
    # A date that came from a heading would be lost when the entry leaves that heading.
    single["time"] = entry.time or ("" if entry.date in text else entry.date)
    return entry.but(text=text, tags=tags, history=history, notes=[], similar=[], **single), secrets
