"""A git work tree and its recent moves, read straight from `.git`, as starting git is slow."""

from __future__ import annotations

import os
import re
from functools import cached_property

from memloop.disk import fs
from memloop.text import dates

NO_BRANCH = ".invalid"  # what HEAD names in a reftable repository, whose refs only git can read

_COMPRESSED_INDEX = b"DIRC\0\0\0\4"


_REFLOG_BYTES = 50_000  # bytes from its end
_NEW_WORK = ("commit", "merge", "pull", "cherry-pick", "revert", "am")


class Checkout:
    def __init__(self, top: str) -> None:
        self.top = top
        self.git_dir = os.path.join(top, ".git")
        if os.path.isfile(self.git_dir):
            self.git_dir = os.path.join(top, fs.first_line(self.git_dir).removeprefix("gitdir: "))
        shared = fs.first_line(os.path.join(self.git_dir, "commondir"))
        self.common_dir = os.path.realpath(os.path.join(self.git_dir, shared))
        self.worktree = os.path.basename(self.git_dir) if shared else ""  # its name, if linked

    @classmethod
    def around(cls, start: str) -> Checkout | None:
        return next((cls(folder) for folder in fs.upwards(start) if cls.is_top(folder)), None)

    @staticmethod
    def is_top(folder: str) -> bool:
        """Tell whether a folder has a repository. A sandbox may mount an empty `.git` in one."""
        marker = os.path.join(folder, ".git")
        if os.path.isfile(marker):
            return os.path.getsize(marker) > 0
        return os.path.lexists(os.path.join(marker, "HEAD"))

    @property
    def remote_url(self) -> str:
        """The address of `origin`, or else of the first remote."""
        urls: dict[str, str] = {}
        section = ""
        config = os.fsdecode(fs.read_bytes(os.path.join(self.common_dir, "config")) or b"")
        for line in map(str.strip, config.splitlines()):
            key, _, value = line.partition("=")
            if line.startswith("["):
                section = line
            elif section.startswith("[remote ") and key.strip() == "url":
                urls.setdefault(section, value.strip(' \t"').replace("\\\\", "\\"))
        return urls.get('[remote "origin"]') or next(iter(urls.values()), "")

    @property
    def state(self) -> str:
        """A string that changes with each commit, checkout and fetch."""
        names = ("index", "HEAD", "FETCH_HEAD", os.path.join("logs", "HEAD"))
        return " ".join(fs.signature(os.path.join(self.git_dir, name)) for name in names)

    @cached_property
    def branch(self) -> str:
        head = fs.first_line(os.path.join(self.git_dir, "HEAD"))
        if head == f"ref: refs/heads/{NO_BRANCH}":
            from memloop import git

            return git.current_branch(self.top)
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""

    @property
    def is_bare(self) -> bool:
        """Whether it is a worktree of a repository that has no checkout of its own."""
        if not self.worktree:
            return False
        config = fs.read_bytes(os.path.join(self.common_dir, "config")) or b""
        return os.path.basename(self.common_dir) != ".git" or b"bare = true" in config

    @property
    def superproject(self) -> Checkout | None:
        """The checkout that this one is a submodule of."""
        outer = Checkout.around(os.path.dirname(self.top))
        if not outer or outer.top == self.top:
            return None
        path = os.path.relpath(self.top, outer.top).replace(os.sep, "/")
        modules = os.fsdecode(fs.read_bytes(os.path.join(outer.top, ".gitmodules")) or b"")
        paths = [line.partition("=")[2].strip(' "') for line in modules.splitlines()]
        return outer if path in paths else None

    @property
    def main(self) -> str:
        """The checkout that outlives this one."""
        if not self.worktree:
            return self.top
        if os.path.basename(self.common_dir) == ".git":
            return os.path.dirname(self.common_dir)
        return os.path.join(self.common_dir, "memloop")  # a bare repository has none

    def private_projects(self) -> list[str]:
        """List the directories that private mode is on for. `git clean` cannot reach the list."""
        names = os.fsdecode(fs.read_bytes(self._private_list) or b"").splitlines()
        return [os.path.normpath(os.path.join(self.top, name)) for name in names]

    def mark_private(self, project: str, *, is_private: bool) -> None:
        marked = set(self.private_projects())
        wanted = marked | {project} if is_private else marked - {project}
        names = [os.path.relpath(path, self.top).replace(os.sep, "/") for path in sorted(wanted)]
        if wanted != marked:
            fs.replace(self._private_list, os.fsencode("".join(f"{name}\n" for name in names)))

    @property
    def _private_list(self) -> str:
        return os.path.join(self.common_dir, "info", "memloop-private")

    def staged_paths(self) -> bytes:
        """Return bytes in which each tracked path follows a zero byte and one more.

        Git's usual index is that already. Only one that is compressed or split takes a process.
        """
        index = fs.read_bytes(os.path.join(self.git_dir, "index")) or b""
        is_split = any(name.startswith("sharedindex.") for name in fs.listing(self.git_dir))
        if not is_split and not index.startswith(_COMPRESSED_INDEX):
            return index
        from memloop import git

        return b"".join(b"\0 " + os.fsencode(path) for path in git.tracked(self.top))

    def in_main(self, path: str) -> str:
        if not self.worktree:
            return path
        return os.path.normpath(os.path.join(self.main, os.path.relpath(path, self.top)))


def is_tracked(path: str) -> bool:
    """Tell whether git tracks a file or a link, or anything in a folder."""
    place = os.path.realpath(os.path.dirname(path))
    checkout = Checkout.around(place)
    if not checkout:
        return False
    name = os.path.relpath(os.path.join(place, os.path.basename(path)), checkout.top)
    pattern = rb"(?s)\0." + re.escape(os.fsencode(name.replace(os.sep, "/"))) + rb"(?:[\0/]|\Z)"
    return re.search(pattern, checkout.staged_paths()) is not None


def head_commit(checkout: Checkout) -> str:
    return next((commit for commit, _, _ in _moves(checkout)), "")


def has_commits_since(checkout: Checkout, time: str, commit: str) -> bool:
    """Tell whether work was committed after a time. `commit` was HEAD then, and breaks a tie."""
    for moved_to, moment, what in _moves(checkout):
        if moment < time or (moment == time and moved_to.startswith(commit)):
            return False
        if what.startswith(_NEW_WORK):
            return True
    return False


def _moves(checkout: Checkout) -> list[tuple[str, str, str]]:
    """List the commit, the time and the reason of each move of HEAD; newest first."""
    try:
        with open(os.path.join(checkout.git_dir, "logs", "HEAD"), "rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - _REFLOG_BYTES, 0))
            lines = log.read().decode("utf-8", "replace").split("\n")
    except OSError:
        return []
    moves = []
    for line in reversed(lines):
        stamp, _, what = line.partition("\t")
        fields = stamp.split(" ")
        if len(fields) >= 5 and fields[-2].isdecimal():
            moves.append((fields[1], dates.moment(int(fields[-2])), what))
    return moves
