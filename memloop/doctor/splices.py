"""Replace entries that a merge tore with their last whole copies from git.

A merge can leave the pieces anywhere in the file. They are told by being made of lines of committed
entries without being one. A line that git never had was typed since, and stays.
"""

from __future__ import annotations

import os
import re

from memloop import git
from memloop.format import comment
from memloop.format.page import Page
from memloop.format.slot import Shape
from memloop.index import health, loading
from memloop.markdown.splice import Edit, apply, line_ending
from memloop.model import files
from memloop.model.files import FileRole
from memloop.store.store import Store

_MAX_COMMITS = 100


def has_stranded_pieces(store: Store) -> bool:
    source, _ = loading.load(store.folder, files.MEMORY)
    page = Page(files.MEMORY, source).unshared()
    return not any(slot.is_spliced for slot in page.slots) and bool(mend(store, page)[1])


def mend(store: Store, page: Page) -> tuple[str, list[str]]:
    """The mended source, and what was done."""
    has_tails = any(slot.is_spliced for slot in page.slots)
    # Reading the history of a large file is slow, so for the others it takes a sign of damage.
    if not (has_tails or page.file.role is FileRole.NOTES or health.has_rivals(store.index)):
        return page.source, []
    past = _Past(store, page)
    edits = []
    done = []
    for slot in page.slots:
        lines = page.source[slot.start : slot.end].splitlines(keepends=True)
        is_suspect = (has_tails or slot.raw in past.merged) and slot.raw not in past.written
        if slot.is_spliced and slot.id not in past.whole:
            text = "- " + "".join(lines).lstrip().removeprefix("- ")
            did = f"git has no whole copy of {slot.id}; it now stands alone, so check it"
        elif slot.is_spliced or (is_suspect and _lines(slot.raw) <= past.lines):
            typed = [line for line in lines if line.strip() and line.strip() not in past.lines]
            text = "".join([past.whole.get(slot.id, ""), *typed])
            did = f"restored {slot.id} from git history" if slot.id else "removed a stranded piece"
        else:
            continue
        edits.append(Edit(slot.start, slot.end, text))
        done.append(f"{page.file}: {did}.")
    return apply(page.source, edits), done


class _Past:
    """The entries of a file's recent commits: as people wrote them, and as merges left them."""

    def __init__(self, store: Store, page: Page) -> None:
        self.whole: dict[str, str] = {}  # each id's latest text
        self.written: set[str] = set()
        self.merged: set[str] = set()
        where, name = os.path.split(store.folder.path(page.file))
        merges = git.merges(where, _MAX_COMMITS)
        for commit in reversed(git.commits(where, [name], _MAX_COMMITS)):
            data = git.file_at(where, commit.hash, name) or b""
            old = Page(page.file, data.decode("utf-8", "replace"))
            if commit.hash in merges or any(slot.is_spliced for slot in old.slots):
                self.merged |= {slot.raw for slot in old.slots} - self.written
            else:
                self._note(old, line_ending(page.source))
        saved = (raw for raw in self.written if comment.OPENING in raw)
        self.lines = {line for raw in saved for line in _lines(raw)}

    def _note(self, old: Page, newline: str) -> None:
        for slot in old.slots:
            if slot.raw in self.merged:
                continue
            self.written.add(slot.raw)
            text = f"{slot.raw}\n" if slot.shape is Shape.ITEM else f"\n{slot.raw}\n"
            if slot.id:
                self.whole[slot.id] = re.sub(r"\r?\n", newline, text)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} - {""}
