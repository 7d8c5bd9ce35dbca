"""Ask git and the rest of a file what an entry's own copies cannot say."""

from __future__ import annotations

import os
import re
import sqlite3

from memloop import git
from memloop.disk.folder import Folder
from memloop.format import comment
from memloop.format.page import Page, read_page
from memloop.format.reading import read_entry
from memloop.format.slots import as_part
from memloop.index.loading import load, safe_entry
from memloop.model import context
from memloop.model.entry import Entry
from memloop.model.files import MemoryFile
from memloop.model.identity import setting_of
from memloop.model.schema import Schema
from memloop.text import words

_MAX_COMMITS = 10


def replaced_wordings(folder: Folder, file: MemoryFile, id: str, schema: Schema) -> set[str]:
    """Ask git which wordings of an entry were replaced. A union merge can bring them back."""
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


def is_still_there(
    db: sqlite3.Connection, folder: Folder, schema: Schema, retired: Entry, line: Entry
) -> bool:
    """Tell whether the retired entry's place is still in the file, beside that of the line."""
    page = read_page(line.file, load(folder, line.file)[0])
    old, new = setting_of(retired), setting_of(line)
    if any(
        setting_of(entry) == old for entry in _typed_beside(line, retired.section, page, schema)
    ):
        return True
    missing = [part for part in old if part not in new]
    if not missing:
        return False
    return _is_an_empty_heading(page, missing[-1], new) or _left_with_it(db, missing[-1], new)


def _typed_beside(line: Entry, section: str, page: Page, schema: Schema) -> list[Entry]:
    """List a section's other typed entries. A saved one brings its context along wherever it is."""
    typed = (read_entry(page.file, slot, schema) for slot in page.slots if not slot.was_saved)
    others = (entry for entry in typed if entry.wording != line.wording and not entry.is_lead)
    return [entry for entry in others if entry.section == section]


def _is_an_empty_heading(page: Page, title: str, new: context.Context) -> bool:
    """Tell whether a heading is still there, other than just above its new name after a merge."""
    titles = [context.part(block.title) for block in page.blocks] + [""]
    return any(
        this == title and following not in new for this, following in zip(titles, titles[1:])
    )


def _left_with_it(db: sqlite3.Connection, lead: str, new: context.Context) -> bool:
    """Tell whether a sentence was retired with its last line, and is not just reworded."""
    retired_leads = db.execute("SELECT text FROM copies WHERE lead AND status <> 'live'")
    if not any(as_part(text) == lead for (text,) in retired_leads.fetchall()):
        return False
    return not set(words.tokens(lead)) <= set(words.tokens(" ".join(new)))
