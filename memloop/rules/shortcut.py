"""A small file in `.local/` by which a hook can leave without opening the index.

It has the commands, errors and paths that some entry is about, and the signature of every file
that those were drawn from. Most calls match none, so this module imports next to nothing.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from zlib import crc32

from memloop.base import Record
from memloop.disk import fs

_PREFIX = "shortcut-"
_VERSION = "4"
_MEMORY = os.path.join(".claude", "memory")
_SETTINGS = ("CLAUDE_PROJECT_DIR", "MEMLOOP_DIR", "MEMLOOP_HOME", "CLAUDE_CONFIG_DIR")


class Shortcut(Record):
    top: str
    local: str
    watched: dict[str, str]  # the signature of each file, from before it was read
    cues: list[str]
    commands: list[str]
    errors: list[str]
    paths: list[str]
    conventions: list[str]

    def may_have_notes(self, path: str) -> bool:
        """Tell whether an entry may be about a file or its folder."""
        places = fs.up_to(os.path.realpath(path), self.top)[:-1]
        return any(place in self.paths for place in places) or self.is_in_a_package(path)

    def is_in_a_package(self, path: str) -> bool:
        """Tell whether a path is under a memory that this was not drawn from."""
        memories = (
            os.path.join(place, _MEMORY) for place in fs.up_to(os.path.realpath(path), self.top)
        )
        return any(
            memory not in self.paths and os.path.isdir(memory) for memory in list(memories)[:-1]
        )

    def write(self, cwd: str) -> None:
        try:
            fs.replace(os.path.join(self.local, _name(cwd)), json.dumps(vars(self)).encode())
        except OSError:
            pass  # each hook then opens the index


def find(cwd: object) -> Shortcut | None:
    """Read the shortcut for a directory; None if there is none, or anything has changed since."""
    if not isinstance(cwd, str) or not os.path.isabs(cwd):
        return None
    for local in _possible_places(cwd):
        if fields := fs.read_object(os.path.join(local, _name(cwd))):
            known = Shortcut(**fields)
            is_fresh = all(fs.signature(path) == was for path, was in known.watched.items())
            return known if is_fresh and known.watched else None
    return None


def discard(local: str) -> None:
    for name in fs.listing(local) if os.access(local, os.W_OK) else ():
        if name.startswith(_PREFIX):
            fs.remove(os.path.join(local, name))


def _possible_places(cwd: str) -> Iterable[str]:
    """Yield each `.local/` that the directory may use. A wrong guess only costs time."""
    if chosen := os.environ.get("MEMLOOP_DIR"):
        yield os.path.join(chosen, ".local")
    for place in fs.upwards(cwd):
        yield os.path.join(place, _MEMORY, ".local")
        link = os.path.join(place, ".git")
        if os.path.isfile(link):  # a linked worktree uses the main checkout's
            main = fs.first_line(link).removeprefix("gitdir: ").partition(".git/worktrees/")[0]
            yield os.path.join(place, main, _MEMORY, ".local")
        if os.path.exists(link):
            return


def _name(cwd: str) -> str:
    key = "\n".join([_VERSION, cwd, *(os.environ.get(name, "") for name in _SETTINGS)])
    return f"{_PREFIX}{crc32(os.path.normcase(key).encode('utf-8', 'replace')):08x}"
