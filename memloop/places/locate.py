"""Find the memory that belongs to a directory, and where a sandbox lets it be written.

Claude Code's allows the directory that the session is in, and a worktree's shared `.git`.
"""

from __future__ import annotations

import errno
import os

from memloop.disk import fs, home
from memloop.errors import MemloopError
from memloop.model import files
from memloop.places import links
from memloop.places.checkout import Checkout
from memloop.places.folder import RELATIVE, Folder
from memloop.records import replace

_CLAUDES_SANDBOX = (
    "If a sandbox is on, its setting sandbox.filesystem.allowWrite must list that folder; "
    "the user can run `memloop setup sandbox`, outside it, to add that"
)
_CODEXS_SANDBOX = (
    "Codex's sandbox keeps commands from that folder; use memloop's MCP tools, which run outside "
    "it, or have the user start Codex with --add-dir and that folder"
)
_CODEX_VARIABLES = ("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED")


def sandbox_advice() -> str:
    return _CODEXS_SANDBOX if any(map(os.environ.get, _CODEX_VARIABLES)) else _CLAUDES_SANDBOX


def find_folder(start: str) -> Folder:
    start = os.path.realpath(start)
    if not os.path.isdir(start):
        raise MemloopError(f"{start} is not a directory; check the path")
    checkout = Checkout.around(start)
    if chosen := os.environ.get("MEMLOOP_DIR"):
        place = os.path.realpath(os.path.expanduser(chosen))
        project = checkout.top if checkout else start
        return Folder(start, project, place, place, checkout, is_chosen=True)
    folder = folder_of(_project(start, checkout), checkout, start)
    if checkout and not folder.exists and checkout.superproject:
        # A submodule with no memory of its own shares that of the project that it is part of.
        around = find_folder(os.path.dirname(checkout.top))
        if around.exists:
            return replace(around, start=start)
    return folder


def user_folder(start: str) -> Folder:
    place = os.path.realpath(home.path("user"))
    return Folder(os.path.realpath(start), place, place, place, is_chosen=True, is_user=True)


def folder_for(start: str, *, user: bool) -> Folder:
    return user_folder(start) if user else find_folder(start)


def folder_of(project: str, checkout: Checkout | None, start: str) -> Folder:
    """Locate a project's memory. A worktree uses the main checkout's, but for tracked files."""
    own = os.path.join(project, RELATIVE)
    lasting = checkout.in_main(own) if checkout else own
    team = own if own == lasting or _came_from_git(own) else lasting
    if checkout and checkout.is_bare:  # with no main checkout, no commit could reach that place
        team = own
    folder = Folder(start, project, team, lasting, checkout)
    for place in {folder.team, folder.personal}:
        folder.check_inside(place, RELATIVE)
        links.check_folder(place, RELATIVE)
    return folder


def may_create_unasked(folder: Folder) -> bool:
    if os.environ.get("MEMLOOP_AUTO_INIT") == "off":
        return False
    is_repository = folder.checkout is not None or _is_top_for_jujutsu(folder.project)
    return is_repository and folder.project != fs.user_home()


def _is_top_for_jujutsu(directory: str) -> bool:
    return os.path.isdir(os.path.join(directory, ".jj"))


def _project(start: str, checkout: Checkout | None) -> str:
    """Find the nearest directory with a memory; else the top of the repository; else the start."""
    user_home = fs.user_home()
    top = checkout.top if checkout else None
    for directory in fs.upwards(start):
        if directory == user_home and start != user_home:
            return top if top and top != user_home else start
        places = {directory, checkout.in_main(directory) if checkout else directory}
        has_memory = any(os.path.lexists(os.path.join(place, RELATIVE)) for place in places)
        if has_memory or directory == top or _is_top_for_jujutsu(directory):
            return directory
    return start


def _came_from_git(place: str) -> bool:
    # memloop creates nothing in a linked worktree, but a tool may have copied ignored files there.
    paths = (os.path.join(place, file.name) for file in (files.MEMORY, files.SCHEMA))
    return any(map(os.path.lexists, paths)) and not hides_itself(place)


def hides_itself(place: str) -> bool:
    """Tell whether a memory's `.gitignore` keeps all of it from git."""
    return fs.first_line(os.path.join(place, files.IGNORE.name)).startswith("# memloop: ")


def sandbox_may_explain(error: OSError) -> bool:
    return error.errno in (errno.EROFS, errno.EPERM)


def is_confined_to_worktree(folder: Folder) -> bool:
    """Tell whether what belongs in the main checkout has to be held in `.git` for now."""
    if not folder.worktree or not folder.held or fs.is_writable(folder.personal):
        return False
    return fs.is_writable(folder.held)


def nested_in_reach(folder: Folder) -> Folder | None:
    """Return a memory for a subfolder, if only that can be written."""
    if folder.is_chosen or not folder.checkout or folder.is_private:
        return None
    if any(map(fs.is_writable, [folder.project, folder.team])) or is_confined_to_worktree(folder):
        return None
    below = [place for place in fs.upwards(folder.start) if fs.is_within(place, folder.project)]
    top = next((place for place in reversed(below) if os.access(place, os.W_OK)), None)
    return folder_of(top, folder.checkout, folder.start) if top else None
