"""What every entry goes through before it is written."""

from __future__ import annotations

from memloop.errors import MemloopError
from memloop.model import files
from memloop.model.entry import Entry
from memloop.records import replace
from memloop.secrets.redact import redact
from memloop.text import plain

_MAX_LABEL_CHARS = 2000


def tidy(text: str) -> str:
    """Text as it is stored: valid UTF-8, with plain line ends and no space around it."""
    if len(text) > files.MAX_ENTRY_CHARS:
        raise MemloopError(
            f"an entry may have {files.MAX_ENTRY_CHARS:,} characters; put this in a topic file"
        )
    text = plain.with_newlines(plain.encodable(text))
    text = text.replace("\0", "").removeprefix("\ufeff").strip()
    if not plain.visible(text).strip():
        raise MemloopError("the text is empty; say what to remember")
    return text


def cleaned(entry: Entry, *, keeps_text: bool = False) -> tuple[Entry, list[str]]:
    """The entry without secrets in any field, and the kinds that were found."""
    text = entry.text if keeps_text else tidy(entry.text)
    secrets: list[str] = []
    if not keeps_text and not entry.has_no_secret:
        text, secrets = redact(text)

    def clean_label(label: str) -> str:
        safe, kinds = redact(label)
        secrets.extend(kinds)
        return plain.shorten(plain.one_line(plain.visible(safe)), _MAX_LABEL_CHARS)

    time = entry.time
    if not time and entry.date not in text:  # it came from a heading, which the entry may leave
        time = entry.date
    return replace(entry.with_labels(clean_label), text=text, time=time), secrets
