"""Personal settings, which are all in the home, where no `git clean` reaches them.

The environment comes first, then this project's, then those for every project.
"""

import json
import os

from memloop.base import Any
from memloop.disk import fs, home
from memloop.model.schema import SETTINGS
from memloop.places import Folder, identity
from memloop.text import dates

_VARIABLES = {
    "nudge": ("MEMLOOP_NUDGE", "MAGNUM_MEMORY_NUDGE"),
    "nudge_every": ("MEMLOOP_NUDGE_EVERY", "MAGNUM_MEMORY_NUDGE_EVERY"),
}
# The settings that stop history, each with the key of the times when it did.
_PAUSES = {
    "history": "history_pauses",
    "keep_instructions": "instruction_pauses",
    "hooks": "hook_pauses",
}
_UNENDED = "9999"


class Settings:
    """The settings that hold in one project, as they were when this was made."""

    def __init__(self, folder: Folder) -> None:
        self._project = fs.read_object(of_project(folder))
        self._user = fs.read_object(_of_user())

    def __getitem__(self, name: str) -> int:
        from_environment = map(os.environ.get, _VARIABLES.get(name, ()))
        typed = [*from_environment, self._project.get(name), self._user.get(name)]
        values = [value for value in map(SETTINGS[name].parse, typed) if value is not None]
        if name == "history":  # one no is enough
            return all(values) and self["keep_instructions"]
        return values[0] if values else SETTINGS[name].default

    def history_pauses(self) -> list[list[str]]:
        """List when history was off, so that what was said then is never recorded."""
        user = dict(self._user)
        if self._project.get("hooks"):  # this project had them on, whatever the others had
            user.pop(_PAUSES["hooks"], None)
        places = (self._project, user)
        return [
            pause for place in places for key in _PAUSES.values() for pause in place.get(key, [])
        ]


def save_setting(folder: Folder, name: str, value: int, *, for_user: bool = False) -> None:
    path = _of_user() if for_user else of_project(folder)
    stored = {**fs.read_object(path), name: value}
    if name in _PAUSES:
        stored[_PAUSES[name]] = _with_switch(stored.get(_PAUSES[name], []), is_on=bool(value))
    write(path, stored)
    identity.of(folder)  # now that the home has something of this project's, it is remembered


def write(path: str, stored: dict[str, Any]) -> None:
    home.make(os.path.dirname(path))
    fs.replace(path, json.dumps(stored, indent=2).encode())


def of_project(folder: Folder) -> str:
    return home.path("settings", f"{identity.of(folder).name}.json")


def _of_user() -> str:
    return home.path("settings", "user.json")


def _with_switch(pauses: list[list[str]], *, is_on: bool) -> list[list[str]]:
    if is_on:
        return [[start, dates.now() if end == _UNENDED else end] for start, end in pauses]
    is_paused = any(end == _UNENDED for _, end in pauses)
    return pauses if is_paused else [*pauses, [dates.now(), _UNENDED]]
