"""Decide whether a link among a memory's files may be followed.

Anyone who can commit can make a link, and choose where it leads. So none leads out of the project
or into `.git`. One that git tracks is read only if it leads to another tracked file, and is never
written through.
"""

import os
from collections.abc import Sequence

from memloop.base import MemloopError
from memloop.disk import fs
from memloop.model import FileRole, MemoryFile, layers
from memloop.places.checkout import is_tracked

_ACROSS_LAYERS = "between what git tracks and what is personal"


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
    if is_tracked(path) and not (file.is_shared and is_tracked(target)):
        raise _refusal(file.name, _ACROSS_LAYERS)
    return target


def check_folder(path: str, name: str) -> None:
    """Refuse a memory folder that a committed link puts among files which git does not track."""
    for link in (path, os.path.dirname(path)):
        if os.path.islink(link) and is_tracked(link) and not is_tracked(os.path.realpath(link)):
            raise _refusal(name, _ACROSS_LAYERS)


def check_writable(path: str, file: MemoryFile) -> None:
    if os.path.islink(path) and is_tracked(path):
        raise MemloopError(
            f"{file} is a committed link, and memloop does not write through one; "
            "put the file itself there, and remove the link"
        )


def _refusal(name: str, where: str) -> MemloopError:
    return MemloopError(f"{name} links {where} and is not read; remove the link")
