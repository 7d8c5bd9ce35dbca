"""What every entry goes through before it is written, and what must hold after every write."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.base import MemloopError, replace
from memloop.model import WITHDRAWN, Entry, Kind, Schema, files
from memloop.secrets.private import without_private
from memloop.secrets.redact import redact
from memloop.text import plain

_MAX_LABEL_CHARS = 2000


def tidy(text: str) -> str:
    """Prepare a text for storing: valid UTF-8, with plain line ends and no space around it."""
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
    """Return the entry without secrets in any field, and the kinds that were found."""
    text = entry.text if keeps_text else tidy(entry.text)
    secrets: list[str] = []
    if not keeps_text and not entry.has_no_secret:
        text, secrets = redact(text)
    elif not keeps_text:
        text = tidy(without_private(text))

    def clean_label(label: str) -> str:
        safe, kinds = redact(label)
        secrets.extend(kinds)
        return plain.shorten(plain.one_line(plain.visible(safe)), _MAX_LABEL_CHARS)

    time = entry.time
    if not time and entry.date not in text:  # it came from a heading, which the entry may leave
        time = entry.date
    return replace(entry.with_labels(clean_label), text=text, time=time), secrets


def check_copied_text(new: Entry, originals: Sequence[Entry]) -> None:
    """Refuse to carry text into an entry with other readers, or to revive withdrawn text."""
    for original in originals:
        if original.is_personal != new.is_personal:
            raise MemloopError(
                "these are partly personal and partly the team's; `memloop move --to` one first"
            )
        if original.scope != new.scope:
            raise MemloopError("these have different scopes; `memloop move --scope` one first")
        is_quoted = plain.one_line(original.text) in plain.one_line(new.text)
        if is_quoted and original.status in WITHDRAWN:
            raise MemloopError(
                f"{original.id} was {original.status}, and this would make its text live again; "
                f"leave it out, or restore it with `memloop move {original.id}`"
            )


def check_correction(old: Entry, new: Entry) -> None:
    if new.is_personal and not old.is_personal:
        raise MemloopError(
            f"{old.id} is the team's, and they would not see a personal correction; "
            f"correct it by itself, in {old.section}"
        )


def check_lead_may_leave(lead: Entry, staying: Sequence[Entry]) -> None:
    if staying:
        raise MemloopError(
            f"{lead.id} introduces {plain.count(len(staying), 'entry')}, such as {staying[0].id}, "
            f"which would lose their meaning; `memloop edit {lead.id}` it, or archive it with them"
        )


def replaceable(seated: list[Entry]) -> list[Entry]:
    """List what a new entry supersedes: one typed paragraph, but no typed list or essay."""
    typed = [entry for entry in seated if entry.is_typed]
    if len(typed) == 1 and not typed[0].is_item and not typed[0].context:
        return seated
    return [entry for entry in seated if not entry.is_typed]


def single_seat(entry: Entry | None, schema: Schema) -> tuple[str, str] | None:
    """Return the section and scope that the entry is in, if only one entry may be live there."""
    if entry is None or entry.is_cold or entry.kind is not Kind.NOTE or entry.is_personal:
        return None
    return (entry.section, entry.scope) if schema.section(entry.section).holds_one else None
