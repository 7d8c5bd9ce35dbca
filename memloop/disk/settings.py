"""Personal settings. The environment comes first, then this project's, then the user's own."""

from __future__ import annotations

import json
import os

from memloop.disk import fs, home, identity
from memloop.disk.folder import Folder
from memloop.model.settings import SETTINGS
from memloop.text import dates

_VARIABLES = {
    "nudge": ("MEMLOOP_NUDGE", "MAGNUM_MEMORY_NUDGE"),
    "nudge_every": ("MEMLOOP_NUDGE_EVERY", "MAGNUM_MEMORY_NUDGE_EVERY"),
}
_PAUSES = {"history": "history_pauses", "keep_instructions": "instruction_pauses"}
_UNENDED = "9999"


def setting(folder: Folder, name: str) -> int:
    paths = [_in_checkout(folder), _of_user()]
    if name == "hooks":  # this is asked before `.local/` is known to be the user's own
        paths.remove(_in_checkout(folder))
    if SETTINGS[name].outlasts_checkout:
        paths.insert(0, _in_home(folder))
    typed = [
        *map(os.environ.get, _VARIABLES.get(name, ())),
        *(fs.read_object(p).get(name) for p in paths),
    ]
    values = [value for value in map(SETTINGS[name].parse, typed) if value is not None]
    if name == "history":  # one no is enough
        return all(values) and setting(folder, "keep_instructions")
    return values[0] if values else SETTINGS[name].default


def save_setting(folder: Folder, name: str, value: int, *, for_user: bool = False) -> None:
    if for_user:
        path = _of_user()
    else:
        path = _in_home(folder) if SETTINGS[name].outlasts_checkout else _in_checkout(folder)
    if path != _in_checkout(folder):
        home.make(os.path.dirname(path))
    _update(path, name, value)
    if name in _PAUSES:
        lasting = _of_user() if for_user else _in_home(folder)
        home.make(os.path.dirname(lasting))
        pauses = fs.read_object(lasting).get(_PAUSES[name], [])
        _update(lasting, _PAUSES[name], _with_switch(pauses, is_on=bool(value)))
    identity.of(folder)  # now that the home has something of this project's, it is remembered


def history_pauses(folder: Folder) -> list[list[str]]:
    """List when history was off, so that what was said then is never recorded."""
    places = [fs.read_object(_in_home(folder)), fs.read_object(_of_user())]
    return [pause for stored in places for key in _PAUSES.values() for pause in stored.get(key, [])]


def _update(path: str, key: str, value: object) -> None:
    fs.replace(path, json.dumps({**fs.read_object(path), key: value}, indent=2).encode())


def _with_switch(pauses: list[list[str]], *, is_on: bool) -> list[list[str]]:
    if is_on:
        return [[start, dates.now() if end == _UNENDED else end] for start, end in pauses]
    is_paused = any(end == _UNENDED for _, end in pauses)
    return pauses if is_paused else [*pauses, [dates.now(), _UNENDED]]


def _in_checkout(folder: Folder) -> str:
    return os.path.join(folder.local, "settings.json")


def _in_home(folder: Folder) -> str:
    return home.path("settings", f"{identity.of(folder).name}.json")


def _of_user() -> str:
    return home.path("settings", "user.json")
