"""The memories that have been used on this machine. Each has a folder in the home."""

from __future__ import annotations

import os

from memloop.disk import fs, home
from memloop.places import identity
from memloop.places.folder import Folder

_PATH = "path"  # names the directory that the memory is of


def place(folder: Folder) -> str:
    """Locate a memory's folder. Each clone has its own, which follows it when it moves."""
    if folder.is_chosen or not folder.checkout:
        return home.path("spare", home.name_for(folder.lasting_project, folder.personal))
    project = identity.of(folder)
    name = project.first_name or project.name
    package = os.path.relpath(folder.project, folder.top).replace(os.sep, "/")
    return home.path("spare", home.name_for(name, f"{project.checkout} {package}"))


def enter(folder: Folder) -> None:
    path = os.path.join(place(folder), _PATH)
    if not folder.is_chosen and fs.first_line(path) != folder.lasting_project:
        home.make(place(folder))
        fs.replace(path, os.fsencode(folder.lasting_project))


def known_projects(folder: Folder | None = None) -> list[str]:
    """List the directories whose memories have been used, even if gone; or a repository's."""
    label = os.path.basename(place(folder)).rpartition("-")[0] if folder else ""
    names = [name for name in fs.listing(home.path("spare")) if name.startswith(label)]
    paths = [fs.first_line(home.path("spare", name, _PATH)) for name in names]
    return list(dict.fromkeys(filter(None, paths)))
