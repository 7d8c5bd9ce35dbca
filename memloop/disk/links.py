"""Decide whether a link among a memory's files may be followed.

Anyone who can commit can make a link, and choose where it leads. So none leads out of the project
or into `.git`, and one that git tracks never leads out of its layer.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from memloop.disk import fs
from memloop.disk.checkout import Checkout
from memloop.errors import MemloopError
from memloop.model import layers
from memloop.model.files import FileRole, MemoryFile


def check_inside(path: str, name: str, roots: Sequence[str]) -> None:
    """Refuse a path that a link leads out of the roots, or into git's own files."""
    target = os.path.realpath(path)
    if target == os.path.normpath(path):
        return
    inside = [os.path.relpath(target, root) for root in roots if fs.is_within(target, root)]
    if not inside:
        raise MemloopError(
            f"{name} links outside the project and is not read; use MEMLOOP_DIR instead"
        )
    if all(place == os.curdir or ".git" in place.lower().split(os.sep) for place in inside):
        raise _refusal(name, "into .git, or to the whole project,")


def followed(path: str, file: MemoryFile, place: str) -> str:
    """Return the path to read and write for a file. `place` is the folder of its layer."""
    folders = os.path.relpath(os.path.dirname(path), place)
    real_folder = os.path.normpath(os.path.join(os.path.realpath(place), folders))
    if os.path.realpath(os.path.dirname(path)) != real_folder:
        raise MemloopError(f"the folder of {file} is a link and is not used; remove the link")
    if not os.path.islink(path):
        return path

    target = os.path.realpath(path)
    is_same_kind = os.path.splitext(target)[1] == os.path.splitext(path)[1]  # unlike .env
    if not is_same_kind or file.role in (FileRole.GIT, FileRole.PATCH):
        raise _refusal(file.name, "to another kind of file")
    if file.layer is layers.BRANCH or (file.is_writable and fs.is_within(target, place)):
        raise _refusal(file.name, "to another file")
    if _is_tracked(path) and not (file.is_shared and _is_tracked(target)):
        raise _refusal(file.name, "between a file that git tracks and one that it should not,")
    return target


def _is_tracked(path: str) -> bool:
    from memloop import git  # most memories have no link

    folder, name = os.path.split(path)
    return Checkout.around(folder) is not None and name in git.tracked(folder, name)


def _refusal(name: str, where: str) -> MemloopError:
    return MemloopError(f"{name} links {where} and is not read; remove the link")
