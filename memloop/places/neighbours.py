"""In a monorepo, find the memories above and below one, and the package that the user is in."""

from __future__ import annotations

import os
from collections.abc import Iterable

from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.places import registry
from memloop.places.checkout import Checkout
from memloop.places.folder import RELATIVE, Folder
from memloop.places.locate import folder_of
from memloop.records import replace

_MANIFESTS = frozenset(
    """package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle build.gradle.kts
    composer.json Gemfile mix.exs pubspec.yaml Package.swift deno.json""".split()
)
_HOMES_OF_PACKAGES = ("packages", "apps", "services", "libs", "crates", "modules")
_NOT_PACKAGES = ("node_modules", "vendor", "venv", "target", "build", "dist")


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
    for known in registry.known_projects(folder):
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
    projects = registry.known_projects()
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
