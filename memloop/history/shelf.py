"""One project's history on disk. A session's file is named `DAY_ID.md`, by the day that it ended.

There is no lock. A file holds its own offset into the transcript and is replaced whole, so of two
writers either may win, and the next update adds whatever the winner lacks.
"""

from __future__ import annotations

import io
import os
from functools import cached_property

from memloop.disk import fs, home
from memloop.disk.folder import Folder
from memloop.format import past_page
from memloop.model.past import PastSession
from memloop.text import dates

_DAY = len("YYYY-MM-DD")


class Shelf:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.place = home.path("history", folder.name_in_home)
        self._keys: dict[str, set[str]] = {}  # by file name

    def path(self, *parts: str) -> str:
        return os.path.join(self.place, *parts)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each session's file, by its id; the oldest day first."""
        return {name[_DAY + 1 : -3]: name for name in fs.listing(self.place) if _is_session(name)}

    def ended_since(self, day: str) -> list[str]:
        return [id for id, name in self.names.items() if name >= day]

    def past_limit(self, days: int) -> list[str]:
        oldest_day = dates.days_from_now(-days)
        return [id for id, name in self.names.items() if name < oldest_day]

    def load(self, id: str) -> PastSession | None:
        try:
            with self._open(id) as file:
                return past_page.parse(id, file.read())
        except (KeyError, FileNotFoundError):  # another process may have just renamed it
            return None

    def front_matter(self, id: str) -> PastSession | None:
        try:
            with self._open(id) as file:
                return past_page.front_matter(id, file)
        except FileNotFoundError:
            return None

    def store(self, session: PastSession) -> None:
        name = f"{session.ended[:_DAY]}_{session.id}.md"
        self.write(name, past_page.render(session))
        if (old := self.names.get(session.id, name)) != name:
            fs.remove(self.path(old))
        self.names[session.id] = name
        self._keys[name] = {passage.key for passage in session.passages}
        if self.is_forgotten(session.id):  # in the meantime
            self.remove(session.id)

    def remove(self, id: str) -> None:
        while id in self.names:  # a crash during a rename can have left two
            fs.remove(self.path(self.names[id]))
            self.look_again()

    def look_again(self) -> None:
        vars(self).pop("names", None)

    def remove_past_limit(self, days: int) -> None:
        oldest_day = dates.days_from_now(-days)
        for name in fs.listing(self.place):
            if _is_session(name) and name < oldest_day:
                fs.remove(self.path(name))
                self.look_again()

    def write(self, name: str, text: str) -> None:
        """With no wait for the disk, since the transcript can give it all again."""
        path = self.path(name)
        home.make(os.path.dirname(path))
        temp = f"{path}.{os.getpid()}{fs.TEMP_SUFFIX}"
        try:
            with open(temp, "wb", opener=_for_owner_only) as file:
                file.write(text.encode("utf-8", "replace"))
            os.replace(temp, path)
        except OSError:
            fs.remove(temp)
            raise

    def forget(self, id: str) -> None:
        """The keys of its passages stay, so that a fork cannot bring them back either."""
        self.write(os.path.join("forgotten", id), " ".join(sorted(self._keys_of(id))))
        self.remove(id)

    def is_forgotten(self, id: str) -> bool:
        return os.path.exists(self.path("forgotten", id))

    def keys_of_parent(self, id: str, first_key: str, day: str) -> set[str]:
        """If the session is a fork, the passages that other sessions have or had already.

        A fork starts with a copy of its parent's records, so the parent ended no earlier.
        """
        others = [self._keys_of(other) for other in self.ended_since(day) if other != id]
        others += self._forgotten_keys
        return set().union(*others) if any(first_key in keys for keys in others) else set()

    def keys_ever(self, id: str) -> set[str]:
        """Of a session's passages, even if it was forgotten."""
        id = safe_id(id) or "unnamed"
        return self._keys_of(id) | set(fs.first_line(self.path("forgotten", id)).split())

    @cached_property
    def _forgotten_keys(self) -> list[set[str]]:
        paths = [self.path("forgotten", id) for id in fs.listing(self.path("forgotten"))]
        return [set(fs.first_line(path).split()) for path in paths]

    def _keys_of(self, id: str) -> set[str]:
        name = self.names.get(id, "")
        if name not in self._keys:
            self._keys[name] = (
                past_page.keys(fs.read_bytes(self.path(name)) or b"") if name else set()
            )
        return self._keys[name]

    def _open(self, id: str) -> io.TextIOWrapper:
        return open(self.path(self.names[id]), encoding="utf-8", errors="replace")


def safe_id(id: str) -> str:
    """A host's id for a session, fit for a file's name."""
    return "".join(char for char in id[:100] if char.isalnum() or char in "-_")


def _is_session(name: str) -> bool:
    return name.endswith(".md") and name[_DAY : _DAY + 1] == "_"


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
