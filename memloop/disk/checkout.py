"""A git work tree, read straight from `.git`: starting git would double a hook's time."""

from __future__ import annotations

import os
from functools import cached_property

from memloop.disk import fs

NO_BRANCH = ".invalid"  # what HEAD names in a reftable repository, whose refs only git can read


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
        for folder in fs.upwards(start):
            if os.path.exists(os.path.join(folder, ".git")):
                return cls(folder)
        return None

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

    def in_main(self, path: str) -> str:
        if not self.worktree:
            return path
        return os.path.normpath(os.path.join(self.main, os.path.relpath(path, self.top)))
