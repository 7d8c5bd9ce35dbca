"""Bring what an earlier release stored up to date. No other module knows of those releases.

Each migration runs once for a memory on a machine, in order. Add a new one at the end. Two
processes may run the same one at once, and one that is cut short is run again.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from memloop.disk import fs, settings
from memloop.disk.folder import Folder


def _move_settings_to_the_home(folder: Folder) -> None:
    """Up to 0.3, most personal settings were in `.local/`."""
    old = os.path.join(folder.local, "settings.json")
    if earlier := fs.read_object(old):
        earlier.pop("hooks", None)  # it was never read from there
        path = settings.of_project(folder)
        settings.write(path, {**earlier, **fs.read_object(path)})
    fs.remove(old)


def _redact_history_again(folder: Folder) -> None:
    """Up to 0.3, history was redacted with no more suspicion than an entry is."""
    from memloop.history.records import History
    from memloop.secrets.redact import scrub_record

    history = History(folder)
    if history.names and not os.path.exists(history.path("redacted")):  # by another clone
        history.rewrite(scrub_record)
        history.write("redacted", "")


_MIGRATIONS: list[Callable[[Folder], None]] = [
    _move_settings_to_the_home,
    _redact_history_again,
]


def run(folder: Folder) -> None:
    """Run the migrations that this memory has not had. One that a sandbox stops is tried again."""
    counter = os.path.join(folder.local, "migrations")
    noted = fs.first_line(counter)
    done = int(noted) if noted.isdecimal() else 0
    if done >= len(_MIGRATIONS):
        return
    for migration in _MIGRATIONS[done:]:
        try:
            migration(folder)
        except OSError:
            break
        done += 1
    fs.replace(counter, str(done).encode())
