"""Where a write puts the team's entries: in their files, in a branch file, or in private ones.

The last two leave the team's files as they are. They add a newer copy of each entry that changes,
and readers settle the copies by id.
"""

from __future__ import annotations

import os

from memloop import git
from memloop.disk import fs, sandbox
from memloop.disk.folder import Folder
from memloop.model import files
from memloop.model.entry import Entry, Kind
from memloop.model.files import FileRole, MemoryFile
from memloop.model.ids import random_id
from memloop.model.sections import ARCHIVED_PREFIX, Role
from memloop.store.store import Store
from memloop.text import dates

_HOSTS_WITHOUT_UNION = (b"github.", b"bitbucket.")
_SUGGESTED = "suggested-branch-files"


class Direct:
    """The usual way."""

    def folds(self, *, is_team_write: bool) -> bool:
        """Whether the write also moves what branch files hold into the team's files."""
        return False

    def file_for(self, entry: Entry) -> MemoryFile:
        return entry.usual_file

    def can_write(self, file: MemoryFile) -> bool:
        return True


class OnDefaultBranch(Direct):
    def folds(self, *, is_team_write: bool) -> bool:
        return is_team_write


class Folding(Direct):
    def folds(self, *, is_team_write: bool) -> bool:
        return True


class Private(Direct):
    def file_for(self, entry: Entry) -> MemoryFile:
        return entry.usual_file if entry.is_personal else files.private(entry.usual_file)


class BranchFile(Direct):
    def __init__(self) -> None:
        moment = dates.now().replace("T", "-").replace(":", "").removesuffix("Z")
        self._file = files.named(f"{files.PENDING_FOLDER}{moment}-{random_id()}.md")

    def file_for(self, entry: Entry) -> MemoryFile:
        # In a branch file, a note under one of these headings would be read as something else.
        is_misread = entry.role is Role.CHANGES or entry.section.startswith(ARCHIVED_PREFIX)
        if entry.is_personal or (entry.kind is Kind.NOTE and is_misread):
            return entry.usual_file
        return self._file


class Holding(Direct):
    """In a sandboxed worktree: the usual file if that can be written, or else its stand-in."""

    def __init__(self, folder: Folder, usual: Direct) -> None:
        self._folder = folder
        self._usual = usual

    def folds(self, *, is_team_write: bool) -> bool:
        return self.can_write(files.MEMORY) and self._usual.folds(is_team_write=is_team_write)

    def file_for(self, entry: Entry) -> MemoryFile:
        file = self._usual.file_for(entry)
        if self.can_write(file):
            return file
        return files.held(entry.usual_file if file.role is FileRole.PENDING else file)

    def can_write(self, file: MemoryFile) -> bool:
        return fs.is_writable(self._folder.location(file))


def choose(store: Store, *, folding: bool, in_place: bool) -> Direct:
    usual = Direct() if in_place else _usual(store, folding)
    is_confined = sandbox.confines_to_worktree(store.folder)
    return Holding(store.folder, usual) if is_confined else usual


def _usual(store: Store, folding: bool) -> Direct:
    """`folding` is for the verbs that tidy the team's files on any branch."""
    if store.folder.is_private:
        return Private()
    uses_branch_files = store.setting("branch_files")
    if not uses_branch_files and not store.folder.pending():
        return Direct()
    if not folding and not is_on_default_branch(store):
        return BranchFile() if uses_branch_files else Direct()
    if store.principal:  # who cannot see all that the files hold
        return Direct()
    return Folding() if folding else OnDefaultBranch()


def is_on_default_branch(store: Store) -> bool:
    folder = store.folder
    if not folder.checkout:
        return True
    default = git.default_branch(folder.project)
    return not default or folder.branch == default


def suggestion(store: Store) -> str:
    """Once, after a save for the team that could make a pull request conflict."""
    checkout = store.folder.checkout
    marker = os.path.join(store.folder.local, _SUGGESTED)
    if not checkout or store.setting("branch_files") or os.path.exists(marker):
        return ""
    if not fs.is_writable(marker):
        return ""
    config = fs.read_bytes(os.path.join(checkout.common_dir, "config")) or b""
    urls = b" ".join(line for line in config.lower().splitlines() if b"url" in line)
    if not any(host in urls for host in _HOSTS_WITHOUT_UNION) or is_on_default_branch(store):
        return ""
    fs.replace(marker, b"")
    return (
        "On GitHub and Bitbucket, two pull requests that each save an entry conflict; "
        "`memloop config branch_files on` prevents that."
    )
