"""A git work tree, read straight from `.git`: starting git would double a hook's time."""

from __future__ import annotations

import os

from memloop.disk import fs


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

    @property
    def branch(self) -> str:
        head = fs.first_line(os.path.join(self.git_dir, "HEAD"))
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""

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
