"""A small file in `.local/` by which a tool's hook can leave without opening the index.

It has digests of the commands and paths that some entry is about, and the signature of every file
that those were drawn from. Most tool calls match none, so this module imports next to nothing.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from zlib import crc32

from memloop.disk.fs import signature

_PREFIX = "shortcut-"
_VERSION = "2"
_MEMORY = os.path.join(".claude", "memory")
_SETTINGS = ("CLAUDE_PROJECT_DIR", "MEMLOOP_DIR", "MEMLOOP_HOME")


class Shortcut:
    def __init__(self, top: str, commands: str, paths: str) -> None:
        self._top = top
        self._commands = commands
        self._paths = paths

    @property
    def has_commands(self) -> bool:
        return bool(self._commands)

    def may_stop(self, keys: Iterable[str]) -> bool:
        return any(_digest(key) in self._commands for key in keys)

    def may_have_notes(self, path: str) -> bool:
        """Tell whether an entry is about a file or its folder, or it has a memory of its own."""
        path = os.path.realpath(path)
        while path.startswith(os.path.join(self._top, "")) and path != self._top:
            if _digest(path) in self._paths:
                return True
            has_memory = os.path.isdir(os.path.join(path, _MEMORY))
            if has_memory and _digest(os.path.join(path, _MEMORY)) not in self._paths:
                return True
            path = os.path.dirname(path)
        return False


def find(cwd: str) -> Shortcut | None:
    """Read the shortcut for a directory; None if there is none, or anything has changed since."""
    for local in _possible_places(cwd):
        try:
            with open(os.path.join(local, _name(cwd)), "rb") as file:
                top, commands, paths, *watched = os.fsdecode(file.read()).split("\n")
        except (OSError, ValueError):
            continue
        pairs = [line.partition("\t") for line in watched]
        is_fresh = bool(pairs) and all(signature(path) == was for was, _, path in pairs)
        return Shortcut(top, commands, paths) if is_fresh else None
    return None


def write(
    local: str,
    cwd: str,
    top: str,
    commands: Iterable[str],
    paths: Iterable[str],
    watched: dict[str, str],
) -> None:
    """Write a shortcut. `watched` has the signature of each file, from before it was read."""
    lines = [top, *(" ".join(set(map(_digest, texts))) for texts in (commands, paths))]
    lines += [f"{was}\t{path}" for path, was in watched.items()]
    target = os.path.join(local, _name(cwd))
    temp = f"{target}.{os.getpid()}"
    try:
        with open(temp, "xb") as file:
            file.write(os.fsencode("\n".join(lines)))
        os.replace(temp, target)
    except OSError:
        pass  # each hook then opens the index


def discard(local: str) -> None:
    try:
        for name in os.listdir(local):
            if name.startswith(_PREFIX):
                os.unlink(os.path.join(local, name))
    except OSError:
        pass  # there are none, or another process is doing the same


def _possible_places(cwd: str) -> Iterable[str]:
    """Yield each `.local/` that the directory may use. A wrong guess only costs time."""
    if chosen := os.environ.get("MEMLOOP_DIR"):
        yield os.path.join(chosen, ".local")
    while True:
        yield os.path.join(cwd, _MEMORY, ".local")
        link = os.path.join(cwd, ".git")
        if os.path.isfile(link):  # a linked worktree uses the main checkout's
            with open(link, "rb") as file:
                git_dir = os.fsdecode(file.read(4096)).removeprefix("gitdir: ")
            yield os.path.join(cwd, git_dir.partition(".git/worktrees/")[0], _MEMORY, ".local")
        if os.path.exists(link) or cwd == os.path.dirname(cwd):
            return
        cwd = os.path.dirname(cwd)


def _name(cwd: str) -> str:
    settings = [os.environ.get(name, "") for name in _SETTINGS]
    return _PREFIX + _digest("\n".join([_VERSION, cwd, *settings]))


def _digest(text: str) -> str:
    return f"{crc32(os.path.normcase(text).encode('utf-8', 'replace')):08x}"
