"""Ask git which wordings of an entry people have since replaced by hand."""

from __future__ import annotations

import os
import re

from memloop import git
from memloop.disk.folder import Folder
from memloop.format import comment
from memloop.format.page import Page
from memloop.index.loading import safe_entry
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema

_MAX_COMMITS = 10


def replaced_wordings(folder: Folder, file: MemoryFile, id: str, schema: Schema) -> set[str]:
    """A union merge brings such a wording back when the other branch adds a line beside it."""
    where, name = os.path.split(folder.path(file))

    def wordings_at(commit: str) -> set[str]:
        page = Page(file, (git.file_at(where, commit, name) or b"").decode("utf-8", "replace"))
        return {safe_entry(file, slot, schema).wording for slot in page.slots if slot.id == id}

    replaced = set()
    pattern = comment.OPENING + re.sub(r"\W", ".", id) + " "
    for commit in git.commits_changing_lines(where, name, pattern, _MAX_COMMITS):
        if after := wordings_at(commit):
            replaced |= wordings_at(commit + "^") - after
    return replaced
