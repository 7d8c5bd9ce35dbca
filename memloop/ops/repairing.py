"""Repair what merges, crashes and hand edits leave behind."""

from __future__ import annotations

import os
import re

from memloop import git
from memloop.format import names
from memloop.format.comment import redact_source
from memloop.format.page import Page
from memloop.index.loading import load
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import Edit, apply, line_ending
from memloop.store.store import Store
from memloop.text import plain

_MAX_COMMITS = 100


def repair(store: Store) -> list[str]:
    """What was done, in words."""
    done: list[str] = []
    with store.write("doctor --fix") as write:
        for name in (name for name in store.folder.pages() if name in names.WRITABLE):
            source = _unspliced(store, Page(name, _unmarked(name, write.text(name), done)).unshared(), done)
            source, secrets = redact_source(source)
            done += [f"{name}: redacted {plain.count(len(secrets), 'secret')}."] * bool(secrets)
            write.set_text(name, source)
    with store.write("doctor --fix") as write:
        repeated = "stated_id IN (SELECT stated_id FROM copies GROUP BY 1 HAVING count(*) > 1)"
        for entry in dict.fromkeys(store.index.select(repeated) + store.index.having("damage", ["strayed"])):
            if entry.file in names.WRITABLE:
                write.replace(entry, entry if entry.is_current or entry.cold else entry.in_archive())
                done.append(f"{entry.id} is now written once, as {entry.status} in {entry.section}.")
    return done


def is_torn(store: Store) -> bool:
    """Whether a merge left pieces of entries in MEMORY.md that only git's history shows for what they are."""
    page = Page(names.MEMORY, load(store.folder, names.MEMORY)[0]).unshared()
    return not any(slot.spliced for slot in page.slots) and _unspliced(store, page, []) != page.source


def _unmarked(name: str, source: str, done: list[str]) -> str:
    """Both sides of a conflict are kept, as a union merge would have kept them."""
    markers = conflict_markers(source)
    done += [f"{name}: removed conflict markers, keeping both sides."] * bool(markers)
    return apply(source, [Edit(start, source.find("\n", start) + 1 or len(source)) for start, _ in markers])


def _unspliced(store: Store, page: Page, done: list[str]) -> str:
    """Replace torn entries with their last whole copies from git.

    A merge can leave the pieces anywhere in the file. They are told by being made of lines of committed
    entries without being one; a line that git never had was typed since, and stays.
    """
    has_tails = any(slot.spliced for slot in page.slots)
    # Reading the history of a large file is slow, so for the others it takes a sign of damage.
    if not (has_tails or page.name == names.MEMORY or store.index.count("id <> stated_id")):
        return page.source
    past = _Past(store, page)
    edits = []
    for slot in page.slots:
        lines = page.source[slot.start : slot.end].splitlines(keepends=True)
        is_suspect = (has_tails or slot.raw in past.merged) and slot.raw not in past.written
        if slot.spliced and slot.id not in past.whole:
            edits.append(Edit(slot.start, slot.end, "- " + "".join(lines).lstrip().removeprefix("- ")))
            done.append(f"{page.name}: git has no whole copy of {slot.id}; it now stands alone, so check it.")
        elif slot.spliced or (is_suspect and _lines(slot.raw) <= past.lines):
            typed = [line for line in lines if line.strip() and line.strip() not in past.lines]
            edits.append(Edit(slot.start, slot.end, "".join([past.whole.get(slot.id, ""), *typed])))
            did = f"restored {slot.id} from git history" if slot.id else "removed a stranded piece of an entry"
            done.append(f"{page.name}: {did}.")
    return apply(page.source, edits)


class _Past:
    """The entries of a file's recent commits: as people wrote them, and as merges left them."""

    def __init__(self, store: Store, page: Page) -> None:
        self.whole: dict[str, str] = {}  # each id's latest text
        self.written: set[str] = set()
        self.merged: set[str] = set()
        where, file = os.path.split(store.folder.path(page.name))
        merges = git.merges(where, _MAX_COMMITS)
        for commit in reversed(git.commits(where, [file], _MAX_COMMITS)):
            old = Page(page.name, (git.file_at(where, commit.hash, file) or b"").decode("utf-8", "replace"))
            if commit.hash in merges or any(slot.spliced for slot in old.slots):
                self.merged |= {slot.raw for slot in old.slots} - self.written
            else:
                self._note(old, line_ending(page.source))
        self.lines = {line for raw in self.written if "<!-- id:" in raw for line in _lines(raw)}

    def _note(self, old: Page, newline: str) -> None:
        for slot in (slot for slot in old.slots if slot.raw not in self.merged):
            self.written.add(slot.raw)
            text = "\n" * (slot.shape != "item") + slot.raw + "\n"
            self.whole.update({slot.id: re.sub(r"\r?\n", newline, text)} if slot.id else {})


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} - {""}
