"""Which entries this user has lately looked up or confirmed. Being injected does not count."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.records import Word
from memloop.text import dates

_DAYS = 60
_MAX_BYTES = 100_000


class Use(Word):
    RECALLED = "recalled"
    SHOWN = "shown"
    CONFIRMED = "confirmed"


def note(folder: Folder, use: Use, ids: Iterable[str]) -> None:
    lines = "".join(f"{dates.today()} {use} {id}\n" for id in ids).encode()
    path = _path(folder)
    try:
        with open(path, "ab") as log:
            log.write(lines)
            size = log.tell()
        if size > _MAX_BYTES:
            fs.replace(path, (fs.read_bytes(path) or b"")[-_MAX_BYTES // 2 :].partition(b"\n")[2])
    except OSError:
        pass  # reading the memory must work where nothing can be written


def lately(folder: Folder) -> dict[str, str]:
    """The last use of each entry, by its id. The most used come first, and then the latest."""
    oldest_day = dates.days_from_now(-_DAYS)
    log = (fs.read_bytes(_path(folder)) or b"").decode("utf-8", "replace")
    days_used: dict[str, set[str]] = {}
    last_use: dict[str, str] = {}
    for line in reversed(log.splitlines()):
        if line < oldest_day:
            break
        if line.count(" ") == 2:
            day, use, id = line.split(" ")
            days_used.setdefault(id, set()).add(day)
            last_use.setdefault(id, use)
    return {id: last_use[id] for id in sorted(last_use, key=lambda id: -len(days_used[id]))}


def counts(folder: Folder) -> Counter[str]:
    """By id, as far back as the log goes."""
    log = (fs.read_bytes(_path(folder)) or b"").decode("utf-8", "replace")
    return Counter(line.rpartition(" ")[2] for line in log.splitlines())


def _path(folder: Folder) -> str:
    return os.path.join(folder.local, "usage.log")
