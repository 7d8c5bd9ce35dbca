"""Where each file of one memory is."""

from __future__ import annotations

import os

from memloop.disk import fs
from memloop.disk.checkout import Checkout
from memloop.errors import MemloopError
from memloop.model import files, limits
from memloop.model.files import FileRole, MemoryFile
from memloop.records import Record

RELATIVE = os.path.join(".claude", "memory")


class Folder(Record):
    start: str  # where the user is
    project: str  # where the code is
    team: str  # holds the shared files
    personal: str  # holds the rest; only a linked worktree has the two apart
    checkout: Checkout | None = None
    is_chosen: bool = False  # the user named it, so it may be anywhere

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.team)

    @property
    def local(self) -> str:
        """Holds what belongs to this machine."""
        return os.path.join(self.personal, ".local")

    @property
    def worktree(self) -> str:
        return self.checkout.worktree if self.checkout else ""

    @property
    def branch(self) -> str:
        return self.checkout.branch if self.checkout else ""

    @property
    def line_of_work(self) -> str:
        """What state saved in a linked worktree is tied to."""
        return self.branch or self.worktree

    def own(self, name: str) -> str:
        """The path of a file in `.local/` of which each worktree has its own."""
        if self.worktree:
            return os.path.join(self.local, "worktrees", self.worktree, name)
        return os.path.join(self.local, name)

    def location(self, file: MemoryFile) -> str:
        if file.is_automatic:
            return self.own(os.path.basename(file.name))
        return os.path.join(self.personal if file.is_personal else self.team, file.name)

    def path(self, file: MemoryFile) -> str:
        """Where to read or write a file: its location, or the target of a link that is safe."""
        path = self.location(file)
        self.check_inside(path, file.name)
        if not os.path.islink(path):
            return path
        target = os.path.realpath(path)
        if os.path.splitext(target)[1] != os.path.splitext(path)[1]:  # such as .env
            raise MemloopError(
                f"{file} links to another kind of file and is not read; remove the link"
            )
        return target

    def has(self, file: MemoryFile) -> bool:
        return os.path.lexists(self.location(file))

    def read(self, file: MemoryFile) -> bytes | None:
        limit = limits.MAX_SCHEMA_BYTES if file.role is FileRole.SCHEMA else limits.MAX_FILE_BYTES
        data = fs.read_bytes(self.path(file), limit)
        if data and data.count(b"\n") > limits.MAX_FILE_LINES:
            raise MemloopError(
                f"{file} is over the limit of {limits.MAX_FILE_LINES:,} lines; split it"
            )
        return data

    def text(self, file: MemoryFile) -> str:
        return fs.decode(self.read(file) or b"", file.name)

    def pages(self) -> list[MemoryFile]:
        """The Markdown files that there are."""
        listed = (files.named(name) for name in fs.listing(self.team) if name.endswith(".md"))
        shared = [file for file in listed if not file.is_personal]
        return shared + [file for file in files.PERSONAL if self.has(file)]

    def relative(self, path: str) -> str | None:
        """A path as entries name it, from the project's root; None if it is outside."""
        path = os.path.realpath(os.path.join(self.project, path))
        root = os.path.join(self.project, "")
        return path[len(root) :].replace(os.sep, "/") if path.startswith(root) else None

    def check_inside(self, path: str, name: str) -> None:
        """Refuse a path that a link leads out of the project."""
        if os.path.realpath(path) == os.path.normpath(path):
            return
        roots = [self.project]
        if self.checkout:
            roots += [self.checkout.top, self.checkout.main]
        if self.is_chosen:
            roots.append(self.team)
        if not any(fs.is_within(path, root) for root in roots):
            raise MemloopError(
                f"{name} links outside the project and is not read; use MEMLOOP_DIR instead"
            )
