"""Find the memory of a directory, and the others that apply there."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable

from memloop.base import MemloopError, replace
from memloop.disk import fs, home
from memloop.model import files
from memloop.places import identity, links
from memloop.places.checkout import Checkout
from memloop.places.folder import RELATIVE, Folder

_CLAUDES_SANDBOX = (
    "If a sandbox is on, its setting sandbox.filesystem.allowWrite must list that folder; "
    "the user can run `memloop setup sandbox`, outside it, to add that"
)
_CODEXS_SANDBOX = (
    "Codex's sandbox keeps commands from that folder; use memloop's MCP tools, which run outside "
    "it, or have the user start Codex with --add-dir and that folder"
)
_CODEX_VARIABLES = ("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED")
_MANIFESTS = frozenset(
    """package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle build.gradle.kts
    composer.json Gemfile mix.exs pubspec.yaml Package.swift deno.json""".split()
)
_HOMES_OF_PACKAGES = ("packages", "apps", "services", "libs", "crates", "modules")
_NOT_PACKAGES = ("node_modules", "vendor", "venv", "target", "build", "dist")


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


def above(folder: Folder) -> list[Folder]:
    """List the memories further up in the repository, nearest first."""
    return _memories(folder, fs.up_to(os.path.dirname(folder.project), folder.top))


def on_the_way_to(folder: Folder, path: str) -> list[Folder]:
    """List the memories below this one that a file is in."""
    places = fs.up_to(os.path.dirname(path), folder.project)
    return _memories(folder, (place for place in places if place != folder.project))


def below(folder: Folder) -> list[Folder]:
    """List the memories below: any that git tracks, and the others to a depth of two."""
    if not folder.checkout:
        return []
    packages = _subfolders(folder.project)
    packages += [inner for outer in packages for inner in _subfolders(outer)]
    packages += [place for place in _tracked(folder) if fs.is_within(place, folder.project)]
    return _memories(folder, sorted(set(packages) - {folder.project}))


def of_repository(folder: Folder) -> list[Folder]:
    """List this memory and all the repository's others that can be found."""
    found = [*below(replace(folder, project=folder.top)), *used_here(folder)]
    return list({memory.project: memory for memory in found}.values())


def used_here(folder: Folder) -> list[Folder]:
    """List this memory and the repository's others that have been used, even if since deleted."""
    checkout = folder.checkout
    if not checkout or folder.is_chosen:
        return [folder]
    found = {memory.project: memory for memory in [folder, *above(folder)]}
    for known in identity.known_projects(folder):
        if not fs.up_to(known, checkout.main):
            continue
        inner = os.path.relpath(known, checkout.main)
        project = os.path.normpath(os.path.join(checkout.top, inner))
        around = Checkout.around(project)
        is_ours = around and around.top == checkout.top and fs.is_within(project, folder.top)
        if is_ours and project not in found:
            found.update((m.project, m) for m in _opened(project, checkout, folder.start))
    return list(found.values())


def of_every_project() -> list[Folder]:
    projects = identity.known_projects()
    return [memory for path in projects for memory in _opened(path, Checkout.around(path), path)]


def package(folder: Folder) -> str:
    """Return the path of the package that the user is in; empty if that is the project itself."""
    for place in fs.up_to(folder.start, folder.project):
        is_in_usual_home = os.path.basename(os.path.dirname(place)) in _HOMES_OF_PACKAGES
        if place != folder.project and (is_in_usual_home or _MANIFESTS & set(fs.listing(place))):
            return folder.relative(place) or ""
    return ""


def place_of(directory: str) -> tuple[str, str]:
    """Name the linked worktree and the package that a directory is in, where it is in either."""
    start = os.path.realpath(directory) if os.path.isdir(directory) else ""
    checkout = Checkout.around(start) if start else None
    if not checkout:
        return "", ""
    return checkout.worktree, package(Folder(start, checkout.top, "", ""))


def _memories(folder: Folder, projects: Iterable[str]) -> list[Folder]:
    checkout = folder.checkout
    if not checkout or folder.is_chosen:
        return []
    found = []
    for project in projects:
        places = {project, checkout.in_main(project)}
        is_another_repository = project != checkout.top and Checkout.is_top(project)
        if not is_another_repository and any(os.path.isdir(f"{p}/{RELATIVE}") for p in places):
            found += _opened(project, checkout, folder.start)
    return found


def _opened(project: str, checkout: Checkout | None, start: str) -> list[Folder]:
    try:
        return [folder_of(project, checkout, start)]
    except MemloopError:
        return []  # it links out of the project, which a command run there will say


def _subfolders(place: str) -> list[str]:
    try:
        with os.scandir(place) as found:
            folders = [item for item in found if item.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return [f.path for f in folders if not f.name.startswith(".") and f.name not in _NOT_PACKAGES]


def _tracked(folder: Folder) -> list[str]:
    assert folder.checkout
    marker = os.path.join(os.sep, RELATIVE, "")
    return [path.partition(marker)[0] for path in folder.checkout.memory_files()]
