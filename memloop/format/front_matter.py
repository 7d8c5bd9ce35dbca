"""The few plain fields that other tools put at the top of a Markdown file."""

from __future__ import annotations

import re

from memloop.text import plain

# Not YAML: Cursor writes `globs: *.ts`, which no parser of that accepts.
_FIELD = re.compile(
    r"(?m)^ *([\w-]+):[ \t]*(?:[>|][-+]?)?(.*(?:\n[ \t]+(?![ \t]|[\w-]+:(?: |$)).*)*)"
)


def fields(front_matter: str) -> dict[str, str]:
    found = _FIELD.findall(plain.with_newlines(front_matter[:10_000]))
    return {key.lower(): plain.one_line(value).strip("\"'") for key, value in reversed(found)}


def about(front: dict[str, str]) -> str:
    return ": ".join(
        filter(None, [front.get("name") or front.get("title"), front.get("description")])
    )
