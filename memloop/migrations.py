"""Bring what an earlier release stored up to date. No other module knows of those releases.

Each migration runs once for a memory on a machine, in order. Add a new one at the end. Two
processes may run the same one at once, and one that is cut short is run again.
"""

import os
import re
from collections.abc import Callable

from memloop import settings
from memloop.disk import fs, home
from memloop.model import files
from memloop.places import Folder, identity, locate
from memloop.safekeeping import sharing, spare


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
    from memloop.history import History
    from memloop.secrets.redact import scrub_record

    history = History(folder)
    if history.names and not os.path.exists(history.path("redacted")):  # by another clone
        history.rewrite(scrub_record)
        history.write("redacted", "")


def _merge_by_entry(folder: Folder) -> None:
    """Up to 0.3, `.gitattributes` had git keep the lines of both sides."""
    if folder.is_private or not folder.has(files.ATTRIBUTES):
        return
    old = folder.read(files.ATTRIBUTES) or b""
    new = old.replace(b"*.md merge=union", sharing.ATTRIBUTES.strip())
    if new != old:
        fs.replace(folder.path(files.ATTRIBUTES), new)


def _drop_what_is_derived(folder: Folder) -> None:
    """Up to 0.3, each release had an index of its own, and the journal kept long entries whole."""
    for name in fs.files_below(folder.local):
        if re.search(r"\bindex(-\d.*)?\.sqlite|\.json\.entries$|^spare\.json$", name):
            fs.remove(os.path.join(folder.local, name))


def _refile_spare_copies(folder: Folder) -> None:
    """0.2 filed them under the memory's path."""
    checksum = "-" + home.name_for("", folder.personal).rpartition("-")[2]
    for name in fs.listing(home.path("spare")):
        old = home.path("spare", name)
        if name.endswith(checksum) and old != identity.spare_place(folder):
            for file in fs.files_below(old):
                target = os.path.join(identity.spare_place(folder), file)
                if not os.path.exists(target):
                    os.renames(os.path.join(old, file), target)
                fs.remove_with_empty_folders(os.path.join(old, file))
            spare.distrust(folder)


def _copy_into_the_worktree(folder: Folder) -> None:
    """With a bare repository, 0.1 kept the team's files where no commit could reach them."""
    is_bare = folder.checkout is not None and folder.checkout.is_bare
    if not is_bare or folder.has(files.MEMORY) or locate.hides_itself(folder.personal):
        return
    for name in fs.files_below(folder.personal):
        if files.named(name).is_shared and not name.startswith(".local/"):
            data = fs.read_bytes(os.path.join(folder.personal, name)) or b""
            fs.replace(os.path.join(folder.team, name), data)


_MIGRATIONS: list[Callable[[Folder], None]] = [
    _move_settings_to_the_home,
    _redact_history_again,
    _merge_by_entry,
    _drop_what_is_derived,
    _refile_spare_copies,
    _copy_into_the_worktree,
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
