"""`.local/`: make sure that it was made on this machine, and did not come with a checkout."""

import os

from memloop import git
from memloop.disk import fs
from memloop.model import files, layers
from memloop.places import Folder
from memloop.places.folder import RELATIVE
from memloop.safekeeping import spare
from memloop.text import plain

VECTORS = "vectors.sqlite"
PAGE = "view.html"
ERRORS = "errors.log"
LOCK = "lock"
_STAMP = "stamp"


def claim(folder: Folder) -> None:
    """Create the folder, or clear it of what a repository could have put there."""
    if os.path.islink(folder.local) or os.path.isfile(folder.local):
        os.unlink(folder.local)
    os.makedirs(folder.local, exist_ok=True)

    # A later pull can bring files too, and it cannot do that without changing git's index.
    git_index = os.path.join(folder.checkout.common_dir, "index") if folder.checkout else ""
    origin = f"{fs.proof_of_origin(folder.local)}\n".encode()
    wanted = origin + f"{fs.signature(git_index)}\n".encode()
    found = _stamp(folder)
    if found.startswith(wanted):
        return
    in_git = _tracked(folder)
    may_be_foreign = not found.startswith(origin) or any(n.startswith(".local/") for n in in_git)
    if may_be_foreign and set(fs.listing(folder.local)) - {LOCK}:
        _clear_foreign(folder)
    was_tracked = tracking_warning(folder)
    personal = (files.CONTEXT.name, layers.PRIVATE.prefix.rstrip("/"))
    tracked = [name for name in personal if any(path.startswith(name) for path in in_git)]
    if tracked and not was_tracked:
        spare.distrust(folder)
    fs.replace(os.path.join(folder.local, _STAMP), wanted + " and ".join(tracked).encode())


def tracking_warning(folder: Folder) -> str:
    """Return a warning if git tracks a personal file. Call `claim` first."""
    names = b"".join(_stamp(folder).split(b"\n")[2:]).decode("utf-8", "replace")
    if not names:
        return ""
    paths = " ".join(f"{RELATIVE}/{name}" for name in names.split(" and ")).replace(os.sep, "/")
    return (
        f"git tracks {names}, so what is saved there is not personal, and what it holds may be "
        f"someone else's; `git rm -r --cached {paths}` stops that"
    )


def of_every_worktree(folder: Folder, name: str) -> list[str]:
    """List each path that `folder.own(name)` has in some worktree."""
    worktrees = os.path.join(folder.local, "worktrees")
    linked = [os.path.join(worktrees, worktree, name) for worktree in fs.listing(worktrees)]
    return [os.path.join(folder.local, name), *linked]


def _stamp(folder: Folder) -> bytes:
    """Read the stamp: where the folder was made, git's index then, and its personal files."""
    path = os.path.join(folder.local, _STAMP)
    return b"" if os.path.islink(path) else fs.read_bytes(path) or b""


def _tracked(folder: Folder) -> list[str]:
    """List what git tracks in the personal folder."""
    if not folder.checkout:
        return []
    return git.tracked(folder.personal)


def _clear_foreign(folder: Folder) -> None:
    """Remove tracked files and links. The rest are the user's own, from a copy of the project."""
    for name in git.tracked(folder.local):
        fs.remove(os.path.join(folder.local, name))
    for parent, folders, others in os.walk(folder.local):
        for name in folders + others:
            if os.path.islink(os.path.join(parent, name)):
                fs.remove(os.path.join(parent, name))


def log_failure(folder: Folder, error: Exception) -> str:
    """Write a traceback to the log, and return the one line that the user sees."""
    from memloop.secrets.redact import scrub

    line = scrub(f"unexpected {type(error).__name__}: {plain.one_line(str(error))}")[:200]
    import traceback  # a slow import

    trace = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    path = folder.own(ERRORS)
    try:
        with open(path, "w", encoding="utf-8", errors="replace") as log:
            log.write(scrub(trace))
    except OSError:
        return line
    return f"{line}; the traceback is in {path}"
