"""The settings of one machine: `.local/settings.json`, and above it the environment."""

from __future__ import annotations

import json
import os

from memloop.disk import fs
from memloop.disk.folder import Folder
from memloop.model.settings import SETTINGS

_VARIABLES = {
    "nudge": ("MEMLOOP_NUDGE", "MAGNUM_MEMORY_NUDGE"),
    "nudge_every": ("MEMLOOP_NUDGE_EVERY", "MAGNUM_MEMORY_NUDGE_EVERY"),
}


def setting(folder: Folder, name: str) -> int:
    from_environment = map(os.environ.get, _VARIABLES.get(name, ()))
    for typed in [*from_environment, _stored(folder).get(name)]:
        value = SETTINGS[name].parse(typed)
        if value is not None:
            return value
    return SETTINGS[name].default


def store(folder: Folder, name: str, value: int) -> None:
    fs.replace(_path(folder), json.dumps({**_stored(folder), name: value}, indent=2).encode())


def _stored(folder: Folder) -> dict[str, object]:
    try:
        return dict(json.loads(fs.read_bytes(_path(folder)) or b"{}"))
    except (ValueError, TypeError):  # `memloop config` shows that, and the next change repairs it
        return {}


def _path(folder: Folder) -> str:
    return os.path.join(folder.local, "settings.json")
