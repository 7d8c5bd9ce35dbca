"""A secret's place in a text."""

from __future__ import annotations

from memloop.records import Record


class Finding(Record):
    start: int
    end: int
    kind: str  # private-key, token, password or secret
    is_certain: bool  # or else a good guess, which is no ground for rewriting what a person typed
