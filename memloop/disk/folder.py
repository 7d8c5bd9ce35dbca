"""Find a project's memory folder, and each file in it.

This reads `.git` directly, because starting git would double the time that a hook takes.
"""

from __future__ import annotations

import os

from memloop.disk import files
from memloop.errors import MemloopError
from memloop.format import names

RELATIVE = os.path.join(".claude", "memory")


class Checkout:
    """A git work tree."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.git_dir = os.path.join(top, ".git")
        self.common_dir = ""  # set in a linked worktree
        if os.path.isfile(self.git_dir):
            self.git_dir = os.path.join(top, _first_line(self.git_dir).removeprefix("gitdir: "))
            if common := _first_line(os.path.join(self.git_dir, "commondir")):
                self.common_dir = os.path.realpath(os.path.join(self.git_dir, common))

    @property
    def branch(self) -> str:
        head = _first_line(os.path.join(self.git_dir, "HEAD"))
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""

    @property
    def main(self) -> str:
        """The checkout that outlives this one. A bare repository has none, so its own folder stands in."""
        if os.path.basename(self.common_dir) == ".git":
            return os.path.dirname(self.common_dir)
        return os.path.join(self.common_dir, "memloop") if self.common_dir else self.top

    def in_main(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.main, os.path.relpath(path, self.top)))


class Folder:
    """`project` is where the code is, `team` has the shared files and `personal` has the rest."""

    def __init__(self, start: str) -> None:
        self.start = start = os.path.realpath(start)
        if not os.path.isdir(start):
            raise MemloopError(f"{start} is not a directory; check the path")
        top = next((d for d in _upwards(start) if os.path.exists(os.path.join(d, ".git"))), None)
        self.checkout = Checkout(top) if top else None
        self.chosen = bool(os.environ.get("MEMLOOP_DIR"))
        self.project = (top or start) if self.chosen else self._nearest(start)
        self.team = self.personal = os.path.join(self.project, RELATIVE)
        self.worktree = ""
        if self.checkout and self.checkout.common_dir:
            self.worktree = os.path.basename(self.checkout.git_dir)
            self.personal = self.checkout.in_main(self.team)
            self.team = self.team if _has_tracked_memory(self.team) else self.personal
        if self.chosen:
            self.team = self.personal = os.path.realpath(os.path.expanduser(os.environ["MEMLOOP_DIR"]))
        self.local = os.path.join(self.personal, ".local")
        for folder in {self.team, self.personal}:
            self._check_inside(folder, RELATIVE)

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.team)

    @property
    def branch(self) -> str:
        return self.checkout.branch if self.checkout else ""

    @property
    def line_of_work(self) -> str:
        """What Current State saved in a linked worktree is tied to."""
        return self.branch or self.worktree

    @property
    def may_create_unasked(self) -> bool:
        at_home = self.project == os.path.realpath(os.path.expanduser("~"))
        return bool(self.checkout) and not at_home and os.environ.get("MEMLOOP_AUTO_INIT") != "off"

    def own(self, name: str) -> str:
        """The path of a file in `.local/` of which each worktree has its own."""
        return os.path.join(self.local, *(["worktrees", self.worktree] if self.worktree else []), name)

    def location(self, name: str) -> str:
        if name == names.AUTO_CHANGES:
            return self.own(names.CHANGES)
        return os.path.join(self.personal if name == names.CONTEXT else self.team, name)

    def path(self, name: str) -> str:
        """Where to read or write a memory file: its location, or the target of a link that is safe."""
        path = self.location(name)
        if os.path.islink(path):
            self._check_inside(path, name)
            path = os.path.realpath(path)
            if os.path.splitext(path)[1] != os.path.splitext(name)[1]:  # such as .env or .git/config
                raise MemloopError(f"{name} links to another kind of file and is not read; remove the link")
        return path

    def read(self, name: str) -> bytes | None:
        limit = names.MAX_SCHEMA_BYTES if name == names.SCHEMA else names.MAX_FILE_BYTES
        data = files.read_bytes(self.path(name), limit)
        if data and data.count(b"\n") > names.MAX_FILE_LINES:
            raise MemloopError(f"{name} is over the limit of {names.MAX_FILE_LINES:,} lines; split it")
        return data

    def pages(self) -> list[str]:
        """The names of the Markdown files that there are."""
        shared = [name for name in files.listing(self.team) if name.endswith(".md") and name != names.CONTEXT]
        return shared + [name for name in names.PERSONAL if os.path.lexists(self.location(name))]

    def relative(self, path: str) -> str | None:
        """A path as entries name it, from the project's root; None if it is outside."""
        path = os.path.realpath(os.path.join(self.project, path))
        root = os.path.join(self.project, "")
        return path[len(root) :].replace(os.sep, "/") if path.startswith(root) else None

    def _nearest(self, start: str) -> str:
        home = os.path.realpath(os.path.expanduser("~"))
        for folder in _upwards(start):
            if folder == home != start:
                return self.checkout.top if self.checkout and self.checkout.top != home else start
            twin = self.checkout.in_main(folder) if self.checkout and self.checkout.common_dir else folder
            if any(os.path.lexists(os.path.join(place, RELATIVE)) for place in {folder, twin}):
                return folder
            if self.checkout and folder == self.checkout.top:
                return folder
        return start

    def _check_inside(self, path: str, name: str) -> None:
        if os.path.realpath(path) == path:
            return
        roots = [self.project, *([self.checkout.top, self.checkout.main] if self.checkout else [])]
        if not any(files.is_within(path, root) for root in roots + [self.team] * self.chosen):
            raise MemloopError(f"{name} links outside the project and is not read; use MEMLOOP_DIR instead")


def _has_tracked_memory(folder: str) -> bool:
    # memloop creates nothing in a linked worktree, so what is there came from git, unless a tool copied it.
    present = any(os.path.lexists(os.path.join(folder, name)) for name in (names.MEMORY, names.SCHEMA))
    return present and not _first_line(os.path.join(folder, ".gitignore")).startswith("# memloop: ")


def _upwards(folder: str) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder, *(_upwards(parent) if parent != folder else [])]


def _first_line(path: str) -> str:
    return os.fsdecode(files.read_bytes(path) or b"").partition("\n")[0].strip()
