"""Take out of a message what its author did not write, or asked to keep private."""

from __future__ import annotations

import re

# What hosts, editors, wrappers and hooks put into the user's messages.
_INJECTED = (
    "system-reminder|system[-_]instruction|task-notification|teammate-message|local-command-[a-z]+"
    "|bash-std(?:out|err)|ide_[a-z_]+|[a-z-]+-hook|(?:hook|session|environment)_context"
    "|user_instructions|turn_aborted|project-memory|user-memory"
)
# Alone in backticks, the tag is being talked about.
_PRIVATE_TAG = r"(?i)((?!(?<=`)</?private>`)</?private(?:\s[^<>\n]{0,100})?>)"


def without_private(text: str) -> str:
    """A `<private>` that is never closed hides the rest."""
    if "<" not in text:
        return text
    kept = []
    depth = 0
    for at, piece in enumerate(re.split(_PRIVATE_TAG, text)):
        if at % 2:
            depth = max(depth + (-1 if piece.startswith("</") else 1), 0)
        elif not depth:
            kept.append(piece)
    return "".join(kept)


def without_injected(text: str) -> str:
    if "<" not in text:
        return text
    kept = []
    at = 0
    unclosed = set()
    for opening in re.finditer(f"<({_INJECTED})(?: [^<>\n]{{0,200}})?>", text):
        closing = f"</{opening[1]}>"
        if opening.start() < at or closing in unclosed:
            continue
        end = text.find(closing, opening.end())
        if end < 0:
            unclosed.add(closing)
        else:
            kept.append(text[at : opening.start()])
            at = end + len(closing)
    return "".join([*kept, text[at:]])
