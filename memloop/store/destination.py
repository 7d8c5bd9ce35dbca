"""Decide which layer a write goes to.

A write to a branch file, a private file or a held file leaves the team's files as they are. It adds
a newer copy of each entry that changes, and readers settle the copies by id.
"""

from __future__ import annotations

from memloop.disk import fs
from memloop.model import files, layers
from memloop.model.entry import Entry, Kind
from memloop.model.files import MemoryFile
from memloop.model.sections import ARCHIVED_PREFIX, Role
from memloop.places import locate
from memloop.places.folder import Folder
from memloop.records import Word
from memloop.store import branch_files
from memloop.store.store import Store


class Mode(Word):
    """What kind of write it is, as far as that bears on where it goes."""

    USUAL = "usual"
    ADDING = "adding"  # it changes no entry, so a sandbox can send it to a subfolder's memory
    FOLDING = "folding"  # it moves branch files into the team's files
    IN_PLACE = "in place"  # it edits the team's files even with branch files on, or in private mode
    SHARING = "sharing"  # it hands private entries to the team


class Destination:
    """The files that one write goes to."""

    def __init__(
        self, folder: Folder, mode: Mode = Mode.USUAL, *, has_branch_file: bool = False
    ) -> None:
        self._folder = folder
        self._mode = mode
        self._has_branch_file = has_branch_file
        self._branch_file: MemoryFile | None = None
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
        elif usual.is_shared and entry and self._has_branch_file and _fits_a_branch_file(entry):
            file = self._branch_file = self._branch_file or branch_files.named_for(entry)
        if self.can_write(file):
            return file
        return files.held(usual if file.layer is layers.BRANCH else file)

    def can_write(self, file: MemoryFile) -> bool:
        return not self._is_confined or fs.is_writable(self._folder.location(file))


def choose(store: Store, mode: Mode) -> Destination:
    is_everyday = mode in (Mode.USUAL, Mode.ADDING)
    has_branch_file = is_everyday and bool(store.setting("branch_files"))
    return Destination(store.folder, mode, has_branch_file=has_branch_file)


def folds_branch_files(store: Store, mode: Mode) -> bool:
    """Tell whether a write also moves what branch files hold into the team's files."""
    # A principal cannot see all that the files hold.
    return mode is Mode.FOLDING and not store.principal and not store.folder.is_private


def _fits_a_branch_file(entry: Entry) -> bool:
    """Tell whether a branch file can hold an entry. Some headings would be misread there."""
    is_misread = entry.role is Role.CHANGES or entry.section.startswith(ARCHIVED_PREFIX)
    return entry.kind is not Kind.NOTE or not is_misread
