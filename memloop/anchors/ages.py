"""When a line that a person typed, with no date, was written."""

from __future__ import annotations

import os
from zlib import crc32

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.disk.remembered import remembered
from memloop.model.entry import Entry
from memloop.model.files import MemoryFile
from memloop.text import dates

_OLD_DAYS = 90
_MAX_BYTES = 500_000


class Ages:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._days: dict[MemoryFile, dict[str, str]] = {}

    def if_old(self, entry: Entry) -> str:
        """The month of an old one; otherwise empty."""
        if entry.date or entry.is_cold:
            return ""
        if entry.file not in self._days:
            self._days[entry.file] = self._of_file(entry.file)
        days = self._days[entry.file]
        day = days.get(_digest(entry.text.partition("\n")[0])) or days.get("")
        return day[:7] if day and day < dates.days_from_now(-_OLD_DAYS) else ""

    def _of_file(self, file: MemoryFile) -> dict[str, str]:
        """By a digest of each line. The empty key has the file's day, and no line is newer."""
        path = self._folder.location(file)
        if not os.path.isfile(path):
            return {}
        found = {"": dates.moment(os.path.getmtime(path))[:10]}
        if file.is_shared and self._folder.checkout and os.path.getsize(path) <= _MAX_BYTES:
            name = f"ages-{_digest(file.name)}"
            found.update(remembered(self._folder, name, fs.signature(path), lambda: _blamed(path)))
        return found


def _blamed(path: str) -> dict[str, str]:
    from memloop import git

    return {_digest(line): day for line, day in git.blame(*os.path.split(path))}


def _digest(line: str) -> str:
    """The same with or without a bullet, a number or a comment."""
    letters = "".join(filter(str.isalpha, line.partition("<!--")[0]))
    return f"{crc32(letters.encode('utf-8', 'replace')):08x}"
