"""`MEMLOOP_HOME`: what belongs to the user, and outlasts any checkout."""

import os
from zlib import crc32

from memloop.disk import fs


def path(*parts: str) -> str:
    if chosen := os.environ.get("MEMLOOP_HOME"):
        return os.path.join(os.path.abspath(os.path.expanduser(chosen)), *parts)
    data = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_DATA_HOME")
    return os.path.join(data or os.path.join(fs.user_home(), ".local", "share"), "memloop", *parts)


def make(folder: str) -> None:
    """Create a folder in the home. Its top two levels are closed to other users."""
    top = os.path.relpath(folder, path()).split(os.sep)[0]
    os.makedirs(path(), mode=0o700, exist_ok=True)
    os.makedirs(path(top), mode=0o700, exist_ok=True)
    os.makedirs(folder, exist_ok=True)


def name_for(project: str, place: str) -> str:
    """Return a folder's name that a person can recognise, and that only this place has."""
    label = "".join(char if char.isalnum() else "-" for char in os.path.basename(project)[:40])
    return f"{label}-{crc32(os.fsencode(os.path.normcase(place))):08x}"
