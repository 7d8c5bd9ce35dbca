"""Decide which layer a write goes to.

A write to a branch file, a private file or a held file leaves the team's files as they are. It adds
a newer copy of each entry that changes, and readers settle the copies by id.
"""

from __future__ import annotations

import os

from memloop import git
from memloop.disk import fs, locate
from memloop.disk.folder import Folder
from memloop.disk.state import ProjectLog
from memloop.model import files, layers
from memloop.model.entry import Entry, Kind
from memloop.model.files import MemoryFile
from memloop.model.ids import random_id
from memloop.model.sections import ARCHIVED_PREFIX, Role
from memloop.records import Word
from memloop.store.store import Store
from memloop.text import dates

_HOSTS_WITHOUT_UNION = (b"github.", b"bitbucket.")


class Mode(Word):
    """What kind of write it is, as far as that bears on where it goes."""

    USUAL = "usual"
    ADDING = "adding"  # it changes no entry, so a sandbox can send it to a subfolder's memory
    FOLDING = "folding"  # it moves branch files into the team's files, on any branch
    IN_PLACE = "in place"  # it edits the team's files even on a branch, or in private mode
    SHARING = "sharing"  # it hands private entries to the team


class Destination:
    """The files that one write goes to."""

    def __init__(
        self, folder: Folder, mode: Mode = Mode.USUAL, branch_file: MemoryFile | None = None
    ) -> None:
        self._folder = folder
        self._mode = mode
        self._branch_file = branch_file
        self._is_private = folder.is_private and mode not in (Mode.IN_PLACE, Mode.SHARING)
        self._is_confined = locate.is_confined_to_worktree(folder)

    def file_for(self, usual: MemoryFile, entry: Entry | None = None) -> MemoryFile:
        """Return the file to write in place of the usual one. This alone decides a write's layer.

        `entry` is what will be written there, with the file that it is in now.
        """
        stays_private = entry and entry.file.is_private and self._mode is not Mode.SHARING
        file = usual
        if usual.is_shared and (self._is_private or stays_private):
            file = files.private(usual)
        elif usual.is_shared and entry and self._branch_file and _fits_a_branch_file(entry):
            file = self._branch_file
        if self.can_write(file):
            return file
        return files.held(usual if file.layer is layers.BRANCH else file)

    def can_write(self, file: MemoryFile) -> bool:
        return not self._is_confined or fs.is_writable(self._folder.location(file))


def choose(store: Store, mode: Mode) -> Destination:
    is_everyday = mode in (Mode.USUAL, Mode.ADDING)
    if is_everyday and store.setting("branch_files") and not is_on_default_branch(store):
        moment = dates.now().replace("T", "-").replace(":", "").removesuffix("Z")
        branch_file = files.named(f"{layers.BRANCH.prefix}{moment}-{random_id()}.md")
        return Destination(store.folder, mode, branch_file)
    return Destination(store.folder, mode)


def folds_branch_files(store: Store, mode: Mode, *, is_team_write: bool) -> bool:
    """Tell whether a write also moves what branch files hold into the team's files."""
    # A principal cannot see all that the files hold.
    if store.principal or store.folder.is_private or not store.folder.pending():
        return False
    if mode in (Mode.USUAL, Mode.ADDING):
        return is_team_write and is_on_default_branch(store)
    return mode is Mode.FOLDING


def _fits_a_branch_file(entry: Entry) -> bool:
    """Tell whether a branch file can hold an entry. Some headings would be misread there."""
    is_misread = entry.role is Role.CHANGES or entry.section.startswith(ARCHIVED_PREFIX)
    return entry.kind is not Kind.NOTE or not is_misread


def is_on_default_branch(store: Store) -> bool:
    folder = store.folder
    if not folder.checkout:
        return True
    default = git.default_branch(folder.project)
    return not default or folder.branch == default


def suggestion(store: Store) -> str:
    """Suggest branch files, once, after a save that could make a pull request conflict."""
    checkout = store.folder.checkout
    log = ProjectLog(store.folder)
    if not checkout or store.setting("branch_files") or log.has_told("branch files"):
        return ""
    config = fs.read_bytes(os.path.join(checkout.common_dir, "config")) or b""
    urls = b" ".join(line for line in config.lower().splitlines() if b"url" in line)
    if not any(host in urls for host in _HOSTS_WITHOUT_UNION) or is_on_default_branch(store):
        return ""
    if not log.first_time("branch files"):
        return ""
    return (
        "On GitHub and Bitbucket, two pull requests that each save an entry conflict; "
        "`memloop config branch_files on` prevents that."
    )
