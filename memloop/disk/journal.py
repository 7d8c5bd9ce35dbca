"""What each recent write changed, so that it can be taken back."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from typing import NamedTuple

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format.comment import redact_source

NAME = "journal"
MAX_RECORDS = 100
MAX_BYTES = 50 * 2**20


class Step(NamedTuple):
    """How to get one file back: keep `head` and `tail` bytes, and put `middle` between them."""

    name: str
    digest_before: str
    digest_after: str
    head: int
    tail: int
    middle: str

    @classmethod
    def between(cls, name: str, old: bytes | None, new: bytes | None) -> Step:
        before, after = old or b"", new or b""
        # Both ends are cut at a line, so that the middle holds any secret whole.
        head = before.rfind(b"\n", 0, _common_prefix(before, after)) + 1
        same_at_end = _common_prefix(before[head:][::-1], after[head:][::-1])
        end = before.find(b"\n", len(before) - same_at_end) + 1 or len(before)
        # A secret typed by hand is not copied here, so undo brings it back as a marker.
        middle, _ = redact_source(before[head:end].decode("utf-8", "surrogateescape"))
        return cls(name, digest(old), digest(new), head, len(before) - end, middle)

    def undo(self, current: bytes) -> bytes | None:
        if not self.digest_before:
            return None
        middle = self.middle.encode("utf-8", "surrogateescape")
        return current[: self.head] + middle + current[len(current) - self.tail :]


class UndoRecord(NamedTuple):
    path: str
    action: str
    ids: list[str]
    steps: list[Step]


def digest(data: bytes | None) -> str:
    return "" if data is None else sha256(data).hexdigest()


def add(folder: Folder, action: str, ids: list[str], steps: list[Step]) -> str:
    """Returns the new record's path."""
    numbers = _numbers(folder)
    path = _path(folder, numbers[-1] + 1 if numbers else 1)
    fs.replace(path, json.dumps([action, ids, steps]).encode())
    size = os.path.getsize(path)
    for count, number in enumerate(reversed(numbers), start=2):
        size += os.path.getsize(_path(folder, number))
        if count > MAX_RECORDS or size > MAX_BYTES:
            fs.remove(_path(folder, number))
    return path


def last(folder: Folder) -> UndoRecord | None:
    numbers = _numbers(folder)
    if not numbers:
        return None
    path = _path(folder, numbers[-1])
    try:
        action, ids, steps = json.loads(fs.read_text(path))
        return UndoRecord(path, action, ids, [Step(*step) for step in steps])
    except (ValueError, TypeError, MemloopError):
        raise MemloopError(f"the undo record {path} is damaged; delete it") from None


def _path(folder: Folder, number: int) -> str:
    return os.path.join(folder.own(NAME), f"{number:09}.json")


def _numbers(folder: Folder) -> list[int]:
    stems = (name.removesuffix(".json") for name in fs.listing(folder.own(NAME)))
    return [int(stem) for stem in stems if len(stem) == 9 and stem.isdecimal()]


def _common_prefix(first: bytes, second: bytes) -> int:
    """Its length, found by halving: comparing byte by byte is too slow for an archive."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
