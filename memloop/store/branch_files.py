"""Branch files: when a project wants them, and how one is named and headed for its reviewer.

No forge runs a merge driver, so there two changes to MEMORY.md conflict. Two new files never do.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable

from memloop import git
from memloop.model import files, layers
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.model.files import MemoryFile
from memloop.model.ids import random_id
from memloop.places.folder import Folder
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


def are_wanted(folder: Folder) -> bool:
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


def notice(store: Store) -> str:
    """Say once that branch files are on; or, after a save on a branch, that they would help."""
    folder = store.folder
    log = ProjectLog(folder)
    if store.setting("branch_files"):
        return _ARE_ON if not folder.is_private and log.first_time("branch files are on") else ""
    if log.has_told("branch files") or not _is_on_a_forge(folder):
        return ""
    is_on_a_branch = git.default_branch(folder.project) not in ("", folder.branch)
    return _WOULD_HELP if is_on_a_branch and log.first_time("branch files") else ""


def named_for(entry: Entry) -> MemoryFile:
    """Name a new file for the first entry that goes into it."""
    verb = "corrects" if entry.supersedes and not entry.history else _verb(entry)
    said = re.findall(r"\b[a-z]{2,14}\b", words.fold(dates.undated(entry.statement[:300])))
    parts = [dates.now()[:10], verb, *said[:_WORDS_IN_A_NAME], random_id()[:5]]
    return files.named(f"{layers.BRANCH.prefix}{'-'.join(filter(None, parts))}.md")


def title(changed: Iterable[Entry]) -> str:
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
