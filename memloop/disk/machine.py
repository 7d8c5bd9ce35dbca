"""The settings that belong to one machine: `.local/settings.json`, and above it the environment."""

from __future__ import annotations

import json
import os

from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.format.settings import SETTINGS

_FROM_ENVIRONMENT = {"nudge": "NUDGE", "nudge_every": "NUDGE_EVERY"}


def setting(folder: Folder, name: str) -> int:
    prefixes = ("MEMLOOP_", "MAGNUM_MEMORY_") if name in _FROM_ENVIRONMENT else ()
    given = [os.environ.get(prefix + _FROM_ENVIRONMENT[name]) for prefix in prefixes]
    for value in map(SETTINGS[name].read, [*given, _stored(folder).get(name)]):
        if isinstance(value, int) and SETTINGS[name].accepts(value):
            return value
    return SETTINGS[name].default


def store(folder: Folder, name: str, value: int) -> None:
    files.replace(_path(folder), json.dumps({**_stored(folder), name: value}, indent=2).encode())


def _stored(folder: Folder) -> dict[str, object]:
    try:
        return dict(json.loads(files.read_bytes(_path(folder)) or b"{}"))
    except (ValueError, TypeError):  # damaged, which `memloop config` shows and the next change repairs
        return {}


def _path(folder: Folder) -> str:
    return os.path.join(folder.local, "settings.json")
