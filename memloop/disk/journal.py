"""What each recent write changed, so that it can be taken back."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from typing import NamedTuple

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format.comment import redact_source

MAX_RECORDS = 100
MAX_BYTES = 50 * 2**20


class Step(NamedTuple):
    """How to get one file back: keep `head` and `tail` bytes, and put `middle` between them."""

    name: str
    before: str
    after: str
    head: int
    tail: int
    middle: str

    @classmethod
    def between(cls, name: str, old: bytes | None, new: bytes | None) -> Step:
        first, second = old or b"", new or b""
        head = first.rfind(b"\n", 0, _common(first, second)) + 1
        tail = _common(first[head:][::-1], second[head:][::-1])
        tail = len(first) - (first.find(b"\n", len(first) - tail) + 1 or len(first))
        # A secret typed by hand is not copied here, so undo brings it back as a marker.
        middle = redact_source(first[head : len(first) - tail].decode("utf-8", "surrogateescape"))[0]
        return cls(name, digest(old), digest(new), head, tail, middle)

    def undo(self, current: bytes) -> bytes | None:
        middle = self.middle.encode("utf-8", "surrogateescape")
        return current[: self.head] + middle + current[len(current) - self.tail :] if self.before else None


class Record(NamedTuple):
    path: str
    action: str
    ids: list[str]
    steps: list[Step]


def digest(data: bytes | None) -> str:
    return "" if data is None else sha256(data).hexdigest()


def add(folder: Folder, action: str, ids: list[str], steps: list[Step]) -> str:
    paths = _paths(folder)
    number = int(os.path.basename(paths[-1])[:-5]) + 1 if paths else 1
    path = os.path.join(folder.own("journal"), f"{number:09}.json")
    files.replace(path, json.dumps([action, ids, steps]).encode())
    size = os.path.getsize(path)
    for kept, old in enumerate(reversed(paths), start=2):
        size += os.path.getsize(old)
        if kept > MAX_RECORDS or size > MAX_BYTES:
            files.remove(old)
    return path


def last(folder: Folder) -> Record | None:
    for path in _paths(folder)[-1:]:
        try:
            action, ids, steps = json.loads(files.read_text(path))
            return Record(path, action, ids, [Step(*step) for step in steps])
        except (ValueError, TypeError, MemloopError):
            raise MemloopError(f"the undo record {path} is damaged; delete it") from None
    return None


def _paths(folder: Folder) -> list[str]:
    place = folder.own("journal")
    return [os.path.join(place, n) for n in files.listing(place) if n.endswith(".json") and n[:-5].isdecimal()]


def _common(first: bytes, second: bytes) -> int:
    """The length of the common prefix, by halving: comparing byte by byte is too slow for an archive."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if first[low:middle] == second[low:middle] else (low, middle - 1)
    return low
