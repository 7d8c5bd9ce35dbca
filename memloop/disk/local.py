"""Make sure that `.local/` was made on this machine, and did not come with a checkout."""

from __future__ import annotations

import os

from memloop.disk import files
from memloop.disk.folder import Folder

INDEX = "index.sqlite"
VECTORS = "vectors.sqlite"
PAGE = "view.html"
ERRORS = "errors.log"


def claim(folder: Folder) -> None:
    """Create the folder, or clear it of what a repository could have put there."""
    stamp = os.path.join(folder.local, "stamp")
    if os.path.islink(folder.local) or os.path.isfile(folder.local):
        os.unlink(folder.local)
    os.makedirs(folder.local, exist_ok=True)
    # A later pull can bring files too, and it cannot do that without changing git's index.
    staged = os.path.join(folder.checkout.common_dir or folder.checkout.git_dir, "index") if folder.checkout else ""
    ours = f"{birthmark(folder.local)}\n".encode()
    wanted = ours + files.signature(staged).encode()
    found = b"" if os.path.islink(stamp) else files.read_bytes(stamp) or b""
    if found == wanted:
        return
    may_be_foreign = not found.startswith(ours) or b".local/" in (files.read_bytes(staged) or b"")
    if may_be_foreign and set(files.listing(folder.local)) - {"lock"}:
        _clear_foreign(folder)
    files.replace(stamp, wanted)


def birthmark(path: str) -> str:
    """Something about a file that the author of a commit cannot know or set."""
    return f"inode {os.stat(path).st_ino}"


def log_failure(folder: Folder, error: Exception) -> str:
    """Keep the traceback of an unexpected error, and return the one line that the user sees."""
    import traceback

    from memloop.text.redact import scrub

    line = scrub(f"unexpected {type(error).__name__}: {' '.join(str(error).split())}")[:200]
    trace = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    try:
        with open(folder.own(ERRORS), "w", encoding="utf-8", errors="replace") as log:
            log.write(scrub(trace))
    except OSError:
        return line
    return f"{line}; the traceback is in {folder.own(ERRORS)}"


def _clear_foreign(folder: Folder) -> None:
    """Files that git does not track are the user's own, from a copy of the project, and stay."""
    from memloop import git

    for name in git.tracked(folder.local):
        files.remove(os.path.join(folder.local, name))
    for parent, folders, others in os.walk(folder.local):
        for path in (os.path.join(parent, name) for name in folders + others):
            if os.path.islink(path):
                files.remove(path)
