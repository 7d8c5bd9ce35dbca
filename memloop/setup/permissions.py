"""Edits to the user's own settings for a project, which widen what the model may do unasked."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from memloop.disk import home
from memloop.disk.folder import Folder
from memloop.disk.locate import find_folder
from memloop.hosts import claude
from memloop.setup import json_settings
from memloop.setup.plan import FileEdit, read


def allow_rules(folder: Folder, *, remove: bool) -> list[FileEdit]:
    return _listing(folder, ["permissions", "allow"], claude.HOST.allow_rules, remove)


def sandbox(folder: Folder, *, remove: bool) -> list[FileEdit]:
    """Let commands write the memory from anywhere in the project, and the user's own."""
    outermost = find_folder(folder.top)
    places = dict.fromkeys([outermost.personal, outermost.team, folder.personal, home.path()])
    return _listing(folder, claude.WRITABLE_IN_SANDBOX.split("."), list(places), remove)


def _listing(
    folder: Folder, path: list[str], values: Sequence[str], remove: bool
) -> list[FileEdit]:
    name = claude.OWN_SETTINGS
    old = read(folder.top, name)
    settings = json_settings.load(name, old)
    with ExitStack() as opened:
        parent = settings
        for key in path[:-1]:
            parent = opened.enter_context(json_settings.member(parent, key, dict))
        listed = opened.enter_context(json_settings.member(parent, path[-1], list))
        if remove:
            listed[:] = [value for value in listed if value not in values]
        else:
            listed += [value for value in values if value not in listed]
    new = json_settings.dump(name, settings, old)
    return [FileEdit(name, old, new)] if new != old else []
