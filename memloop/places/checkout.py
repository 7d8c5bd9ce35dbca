"""A git work tree: where it is, and what git says of it.

Starting git would double the time that a hook takes. So only the way to `.git`, and HEAD, are read
directly, and each of git's answers is kept until the file that it depends on changes.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from memloop import git
from memloop.disk import fs
from memloop.text import dates

NO_BRANCH = ".invalid"  # what HEAD names in a reftable repository, whose refs only git can read
_ANSWERS = "memloop-answers"
_IN_A_MEMORY = "/.claude/memory/"
_LEFT_OUT = "S"  # git's tag for a file that is outside a sparse checkout


_REFLOG_BYTES = 50_000  # bytes from its end
_OWN_COMMIT = ("commit:", "commit (amend)", "commit (initial)")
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
    def remote_url(self) -> str | None:
        """The address of `origin`, or else of the first remote; None if git cannot say."""
        return next(iter(self._settings), None)

    @cached_property
    def _settings(self) -> list[str]:
        """The remote's address, `core.bare`, `core.worktree`, and this checkout's top."""

        def ask() -> list[str] | None:
            url = git.remote_url(self.top)
            core = [git.own_setting(self.top, name) for name in ("core.bare", "core.worktree")]
            return None if url is None else [url, *core, self.top]

        return self.answer("settings", fs.signature(os.path.join(self.common_dir, "config")), ask)

    def memory_files(self) -> dict[str, bool]:
        """Map each tracked path in a memory folder to whether a sparse checkout leaves it out."""

        def ask() -> list[str] | None:
            listed = git.tracked_with_tags(self.top)
            return listed and [line for line in listed if _IN_A_MEMORY in f"/{line[2:]}"]

        found = self.answer("tracked", fs.signature(os.path.join(self.git_dir, "index")), ask)
        return {
            os.path.join(self.top, *line[2:].split("/")): line[0] == _LEFT_OUT for line in found
        }

    def answer(self, question: str, key: str, ask: Callable[[], list[str] | None]) -> list[str]:
        """Ask git if the key has changed. Where git cannot answer, its last answer stands."""
        path = os.path.join(self.git_dir, _ANSWERS)
        signature = f"{key} {self.top}"
        known_signature, known = fs.read_object(path).get(question, ("", []))
        if signature == known_signature or (answer := ask()) is None:
            return list(known)
        with suppress(OSError):  # as in a sandbox, where git is then asked each time
            answers = {**fs.read_object(path), question: (signature, answer)}
            fs.replace(path, json.dumps(answers).encode())
        return answer

    @cached_property
    def branch(self) -> str:
        head = fs.first_line(os.path.join(self.git_dir, "HEAD"))
        if head == f"ref: refs/heads/{NO_BRANCH}":
            return git.current_branch(self.top)
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""

    @property
    def is_bare(self) -> bool:
        """Whether it is a worktree of a repository that has no checkout of its own."""
        if not self.worktree:
            return False
        return self.main == self._stand_in or self._settings[1:2] == ["true"]

    @cached_property
    def superproject(self) -> Checkout | None:
        """The checkout that this one is a submodule of."""
        outer = Checkout.around(os.path.dirname(self.top))
        if not outer or outer.top == self.top:
            return None
        return outer if git.superproject(self.top) else None

    @cached_property
    def main(self) -> str:
        """The checkout that outlives this one."""
        if not self.worktree:
            return self.top
        if os.path.basename(self.common_dir) == ".git":
            return os.path.dirname(self.common_dir)
        if os.path.isdir(self._stand_in):
            return self._stand_in
        # Git knows the top of a submodule, but not of a checkout with a separate git folder.
        _, noted = fs.read_object(os.path.join(self.common_dir, _ANSWERS)).get("settings", ("", []))
        for name in filter(None, [*self._settings[2:3], *noted[3:]]):
            if Checkout.is_top(top := os.path.realpath(os.path.join(self.common_dir, name))):
                return top
        return self._stand_in

    @property
    def _stand_in(self) -> str:
        """The folder that takes the place of a main checkout where there is none."""
        return os.path.join(self.common_dir, "memloop")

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
    if f"{place}/".replace(os.sep, "/").endswith(_IN_A_MEMORY) and not os.path.isdir(path):
        return os.path.join(place, os.path.basename(path)) in checkout.memory_files()
    return bool(git.tracked(place, os.path.basename(path)))


def head_commit(checkout: Checkout) -> str:
    return next((commit for commit, _, _ in _moves(checkout)), "")


def arrived_since(checkout: Checkout, seconds: float) -> str:
    """Return the commit that a checkout, a pull or the like last brought after a time, if any."""
    recent = (move for move in _moves(checkout) if move[1] >= dates.moment(seconds))
    return next((to for to, _, what in recent if not what.startswith(_OWN_COMMIT)), "")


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
