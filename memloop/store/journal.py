"""What each recent write changed, so that it can be taken back."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from memloop.base import MemloopError
from memloop.disk import fs
from memloop.model import Entry
from memloop.places import Folder
from memloop.secrets.redact import find_secrets, without
from memloop.secrets.values import Finding

NAME = "journal"
FOLLOW_UP = "follow-up"  # the action of a write that is taken back with the one before it
MOVE_OUT, MOVE_IN = "move out", "move in"  # the halves of a move, one in each memory's journal
MAX_RECORDS = 100
MAX_BYTES = 50 * 2**20
_SEAL = re.compile(r"\[REDACTED:([a-z-]+)#([0-9a-f]{12})\]")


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
        """Return the file's earlier bytes. `written` has the files that a secret may be in."""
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
    """Locate the journal. A worktree that has been sandboxed keeps it where a sandbox allows."""
    held = os.path.join(folder.held, NAME, folder.worktree)
    return held if folder.worktree and folder.held and os.path.isdir(held) else folder.own(NAME)


def digest(data: bytes | None) -> str:
    return "" if data is None else sha256(data).hexdigest()


def add(folder: Folder, action: str, ids: list[str], steps: list[Step]) -> str:
    """Add a record, drop those past the limits, and return the new one's path."""
    numbers = _numbers(folder)
    path = _path(folder, numbers[-1] + 1 if numbers else 1)
    fs.replace(path, json.dumps([action, ids, steps]).encode())
    size = os.path.getsize(path)
    for count, number in enumerate(reversed(numbers), start=2):
        size += os.path.getsize(_path(folder, number))
        if count > MAX_RECORDS or size > MAX_BYTES:
            fs.remove(_path(folder, number))
    return path


def mentions(journal: str, entry: Entry) -> bool:
    """Tell whether any record in a journal's folder has an entry's id, or its longest line."""
    longest = max(re.split(r"\n|\[REDACTED:[^\]]*\]", entry.text), key=len).strip()
    signs = [entry.id.encode(), json.dumps(longest)[1:-1].encode()]
    records = (fs.read_bytes(os.path.join(journal, name)) or b"" for name in fs.listing(journal))
    return any(sign in record for record in records for sign in signs)


def clear(journal: str) -> None:
    for name in fs.listing(journal):
        fs.remove(os.path.join(journal, name))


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


def sealed(text: str) -> str:
    """Replace each certain secret with a marker that names it by a digest."""

    def seal(finding: Finding) -> str:
        return f"[REDACTED:{finding.kind}#{_secret_digest(text[finding.start : finding.end])}]"

    return without(text, [finding for finding in find_secrets(text) if finding.is_certain], seal)


def unsealed(text: str, sources: Iterable[str]) -> str:
    """Put the secrets back. One that no source has any longer becomes a plain marker."""
    if not _SEAL.search(text):
        return text
    values = [source[f.start : f.end] for source in sources for f in find_secrets(source)]
    by_digest = {_secret_digest(value): value for value in values}
    return _SEAL.sub(lambda seal: by_digest.get(seal[2], f"[REDACTED:{seal[1]}]"), text)


def _secret_digest(value: str) -> str:
    """Digest a value without its white space, since a move can indent it anew."""
    return sha256("".join(value.split()).encode("utf-8", "replace")).hexdigest()[:12]
