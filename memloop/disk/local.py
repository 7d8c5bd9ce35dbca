"""`.local/`: make sure that it was made on this machine, and did not come with a checkout."""

from __future__ import annotations

import os

from memloop.disk import fs
from memloop.disk.folder import Folder

INDEX = "index.sqlite"
VECTORS = "vectors.sqlite"
PAGE = "view.html"
ERRORS = "errors.log"
LOCK = "lock"


def claim(folder: Folder) -> None:
    """Create the folder, or clear it of what a repository could have put there."""
    if os.path.islink(folder.local) or os.path.isfile(folder.local):
        os.unlink(folder.local)
    os.makedirs(folder.local, exist_ok=True)

    # A later pull can bring files too, and it cannot do that without changing git's index.
    git_index = os.path.join(folder.checkout.common_dir, "index") if folder.checkout else ""
    origin = f"{fs.proof_of_origin(folder.local)}\n".encode()
    wanted = origin + fs.signature(git_index).encode()
    stamp = os.path.join(folder.local, "stamp")
    found = b"" if os.path.islink(stamp) else fs.read_bytes(stamp) or b""
    if found == wanted:
        return
    may_be_foreign = not found.startswith(origin) or b".local/" in (fs.read_bytes(git_index) or b"")
    if may_be_foreign and set(fs.listing(folder.local)) - {LOCK}:
        _clear_foreign(folder)
    fs.replace(stamp, wanted)


def of_every_worktree(folder: Folder, name: str) -> list[str]:
    """Each path that `folder.own(name)` has in some worktree."""
    worktrees = os.path.join(folder.local, "worktrees")
    linked = [os.path.join(worktrees, worktree, name) for worktree in fs.listing(worktrees)]
    return [os.path.join(folder.local, name), *linked]


def _clear_foreign(folder: Folder) -> None:
    """Files that git does not track are the user's own, from a copy of the project, and stay."""
    from memloop import git

    for name in git.tracked(folder.local):
        fs.remove(os.path.join(folder.local, name))
    for parent, folders, others in os.walk(folder.local):
        for name in folders + others:
            if os.path.islink(os.path.join(parent, name)):
                fs.remove(os.path.join(parent, name))
