"""Define `git memloop` in a clone, so that a committed file can run it without naming a path."""

from __future__ import annotations

import os
import shlex
import shutil

from memloop import __version__, git, libraries
from memloop.disk import fs, home
from memloop.disk.folder import Folder

_PARTS = ("bin", "hooks", "memloop", "skills", "templates")


def register(folder: Folder) -> None:
    keep_program()
    if not folder.checkout:
        return
    words = [word.replace("\\", "/") for word in lasting_command()]  # git runs it with sh
    git.set_own_setting(folder.top, "alias.memloop", f"!{shlex.join(words)}")


def lasting_command() -> list[str]:
    """Return the start of a command line that runs memloop, even after an update of the plugin."""
    words = libraries.lasting_command()
    if _is_plugins_copy():
        return [word.replace(_root(), home.path("program")) for word in words]
    return words


def keep_program() -> None:
    """Copy the plugin to the home, since its host deletes the plugin's folder after an update."""
    source = home.path("program", "source")
    if not _is_plugins_copy() or fs.first_line(source) == __version__:
        return
    home.make(home.path("program"))
    for part in _PARTS:
        shutil.rmtree(home.path("program", part), ignore_errors=True)
        shutil.copytree(os.path.join(_root(), part), home.path("program", part), dirs_exist_ok=True)
    fs.replace(source, __version__.encode())


def _is_plugins_copy() -> bool:
    return f"{os.sep}plugins{os.sep}cache{os.sep}" in _root() and libraries.is_launched()


def _root() -> str:
    return os.path.dirname(libraries.folder_of_command())
