"""Find the text that a person has put between `<private>` and `</private>`."""

import re
from collections.abc import Iterator

from memloop.secrets.values import Finding

# Alone in backticks, the tag is being talked about.
_TAG = r"(?i)(?!(?<=`)</?private>`)</?private(?:\s[^<>\n]{0,100})?>"


def find(text: str) -> Iterator[Finding]:
    """Yield each private span with its tags. One that is never closed hides the rest."""
    if "<" not in text:
        return
    start = depth = 0
    for tag in re.finditer(_TAG, text):
        if not depth:
            start = tag.start()
        depth = max(depth + (-1 if tag[0].startswith("</") else 1), 0)
        if not depth:
            yield Finding(start, tag.end(), "private", is_certain=False)
    if depth:
        yield Finding(start, len(text), "private", is_certain=False)


def spans(text: str) -> list[str]:
    """List what is private in a text, without the tags."""
    return [re.sub(_TAG, "\n", text[found.start : found.end]) for found in find(text)]


def without_private(text: str) -> str:
    for found in reversed(list(find(text))):
        text = text[: found.start] + text[found.end :]
    return text
