"""Choose the file that a write goes to: the usual one, a private or held one, or a branch's.

No forge runs a merge driver, so there two changes to MEMORY.md conflict. Two new files never do.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable

from memloop import git
from memloop.base import Word
from memloop.disk import fs
from memloop.model import Action, Entry, Kind, MemoryFile, Role, files, layers
from memloop.model.ids import random_id
from memloop.model.schema import ARCHIVED_PREFIX
from memloop.places import Folder, locate
from memloop.state import ProjectLog
from memloop.store.store import Store
from memloop.text import dates, plain, words

_RECENT_COMMITS = 50
_SHARE_OF_OTHERS = 0.1
_MERGED = r"(?i)^merged? (?:pull request|PR |branch '.*' into ')|\([#!]\d+\)$|\(pull request #"
_WORDS_IN_A_NAME = 6
_MOST_IN_A_TITLE = 3
_VERBS: dict[str, str] = {
    Action.RETRACTED: "retracts",
    Action.SUPERSEDED: "corrects",
    Action.EDITED: "rewords",
    Action.ARCHIVED: "archives",
    Action.CONFIRMED: "confirms",
    Action.PINNED: "pins",
    Action.UNPINNED: "unpins",
    Action.MOVED: "moves",
}
_ARE_ON = (
    "Each write for the team is a new file in .claude/memory/pending, so that pull requests never "
    "conflict; `memloop config branch_files off` ends that."
)
_WOULD_HELP = (
    "Two pull requests that each save an entry conflict; "
    "`memloop config branch_files on` prevents that."
)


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
            file = self._branch_file = self._branch_file or branch_file_for(entry)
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


def wants_branch_files(folder: Folder) -> bool:
    """Tell whether a project plainly works by pull requests."""
    if not _is_on_a_forge(folder):
        return False
    commits = git.commits(folder.top, [], _RECENT_COMMITS)
    by_people = [commit for commit in commits if not re.search(r"\bbot\b", commit.author.lower())]
    merges = [commit for commit in by_people if re.search(_MERGED, commit.subject)]
    authors = Counter(commit.author.casefold() for commit in by_people)
    by_others = len(by_people) - max(authors.values(), default=0)
    # One stranger's patch among fifty commits does not make a team.
    return len(merges) >= 3 or by_others >= max(len(by_people) * _SHARE_OF_OTHERS, 1)


def branch_files_notice(store: Store) -> str:
    """Say once that branch files are on; or, after a save on a branch, that they would help."""
    folder = store.folder
    log = ProjectLog(folder)
    if store.setting("branch_files"):
        return _ARE_ON if not folder.is_private and log.first_time("branch files are on") else ""
    if log.has_told("branch files") or not _is_on_a_forge(folder):
        return ""
    is_on_a_branch = git.default_branch(folder.project) not in ("", folder.branch)
    return _WOULD_HELP if is_on_a_branch and log.first_time("branch files") else ""


def branch_file_for(entry: Entry) -> MemoryFile:
    """Name a new file for the first entry that goes into it."""
    verb = "corrects" if entry.supersedes and not entry.history else _verb(entry)
    said = re.findall(r"\b[a-z]{2,14}\b", words.fold(dates.undated(entry.statement[:300])))
    parts = [dates.now()[:10], verb, *said[:_WORDS_IN_A_NAME], random_id()[:5]]
    return files.named(f"{layers.BRANCH.prefix}{'-'.join(filter(None, parts))}.md")


def branch_file_title(changed: Iterable[Entry]) -> str:
    """Write a heading that says what a write did to earlier entries, and why; or nothing.

    A heading is the only visible text that is no entry.
    """
    deeds = [_deed(entry) for entry in changed if _verb(entry)]
    if len(deeds) > _MOST_IN_A_TITLE:
        deeds[_MOST_IN_A_TITLE:] = [f"changes {len(deeds) - _MOST_IN_A_TITLE} more"]
    return f"# This {'; '.join(deeds)}\n\n" if deeds else ""


def _deed(entry: Entry) -> str:
    reason = entry.history[-1].detail
    if entry.successor:
        reason = reason.partition(": ")[2]
    reason = plain.inline(reason, 400).replace("<", "&lt;")
    return f"{_verb(entry)} {entry.id}" + (f": {reason}" if reason else "")


def _verb(entry: Entry) -> str:
    return _VERBS.get(entry.history[-1].action, "") if entry.history else ""


def _is_on_a_forge(folder: Folder) -> bool:
    """Tell whether the remote is on a server, rather than in a folder."""
    url = (folder.checkout and folder.checkout.remote_url) or ""
    return ":" in url and not url.startswith("file:") and not os.path.isabs(url)
