"""What each recent write changed, so that it can be taken back."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.model.entry import Entry
from memloop.secrets.redact import sealed, unsealed

NAME = "journal"
_LONG_ENTRIES = ".entries"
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
        before = old or b""
        head, end = fs.differing_lines(before, new or b"")  # whole lines hold any secret whole
        middle = sealed(before[head:end].decode("utf-8", "surrogateescape"))
        return cls(name, digest(old), digest(new), head, len(before) - end, middle)

    def undo(self, current: bytes | None, written: Iterable[bytes | None]) -> bytes | None:
        """`written` has every file of the write as it is now, where a moved secret will be."""
        if not self.digest_before:
            return None
        current = current or b""
        sources = (data.decode("utf-8", "surrogateescape") for data in written if data)
        middle = unsealed(self.middle, sources).encode("utf-8", "surrogateescape")
        return current[: self.head] + middle + current[len(current) - self.tail :]


class UndoRecord(NamedTuple):
    path: str
    action: str
    ids: list[str]
    steps: list[Step]


def place(folder: Folder) -> str:
    """A worktree that has been sandboxed keeps it where a sandboxed write can."""
    held = os.path.join(folder.held, NAME, folder.worktree)
    return held if folder.worktree and folder.held and os.path.isdir(held) else folder.own(NAME)


def digest(data: bytes | None) -> str:
    return "" if data is None else sha256(data).hexdigest()


def add(
    folder: Folder, action: str, ids: list[str], steps: list[Step], long_entries: Sequence[str]
) -> str:
    """Returns the new record's path. Beside it go the long entries, whole, for `doctor`."""
    numbers = _numbers(folder)
    path = _path(folder, numbers[-1] + 1 if numbers else 1)
    fs.replace(path, json.dumps([action, ids, steps]).encode())
    if long_entries:
        fs.replace(path + _LONG_ENTRIES, json.dumps(list(map(sealed, long_entries))).encode())
    size = os.path.getsize(path)
    for count, number in enumerate(reversed(numbers), start=2):
        size += os.path.getsize(_path(folder, number))
        if count > MAX_RECORDS or size > MAX_BYTES:
            remove(_path(folder, number))
    return path


def remove(path: str) -> None:
    fs.remove(path + _LONG_ENTRIES)
    fs.remove(path)


def mentions(journal: str, entry: Entry) -> bool:
    """Tell whether any record in a journal's folder has an entry's id, or its longest line."""
    longest = max(re.split(r"\n|\[REDACTED:[^\]]*\]", entry.text), key=len).strip()
    signs = [entry.id.encode(), json.dumps(longest)[1:-1].encode()]
    records = (fs.read_bytes(os.path.join(journal, name)) or b"" for name in fs.listing(journal))
    return any(sign in record for record in records for sign in signs)


def clear(journal: str) -> None:
    for name in fs.listing(journal):
        fs.remove(os.path.join(journal, name))


def long_entries(folder: Folder) -> list[str]:
    """As recent writes wrote them, oldest first. Git may never have had them whole."""
    found = []
    for number in _numbers(folder):
        found += json.loads(fs.read_bytes(_path(folder, number) + _LONG_ENTRIES) or b"[]")
    return found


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
    return os.path.join(place(folder), f"{number:09}.json")


def _numbers(folder: Folder) -> list[int]:
    stems = (name.removesuffix(".json") for name in fs.listing(place(folder)))
    return [int(stem) for stem in stems if len(stem) == 9 and stem.isdecimal()]
