"""What a file's entries looked like as people wrote them, before any merge touched them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache

from memloop import git
from memloop.disk import journal
from memloop.disk.folder import Folder
from memloop.format import comment
from memloop.format.page import Page
from memloop.format.slots import Slot
from memloop.markdown.outline import conflict_markers
from memloop.model.files import MemoryFile
from memloop.text import plain

_MAX_COMMITS = 200


class Versions:
    """Gathered from every branch, the reflog, a merge that is under way, and the undo journal.

    A rebase or a squash makes a commit with one parent, so a commit's shape does not show that it
    was merged. What shows it is that it brought a splice that its parent did not have.
    """

    def __init__(self, folder: Folder, file: MemoryFile) -> None:
        self.authored: dict[str, Slot] = {}  # by `text_of`, oldest first
        self.merged: set[str] = set()  # the texts that first appeared in a merge
        # By comment. A teammate's entry may have come only by a squash that spliced others.
        self._first_seen_whole: dict[str, Slot] = {}
        self._file = file
        self._where, self._name = os.path.split(folder.path(file))
        self._page_at = cache(self._read)
        journalled = [s for text in journal.long_entries(folder) for s in Page(file, text).slots]
        self._saved = {text_of(slot) for slot in journalled}
        for commit, *parents in reversed(git.history(self._where, self._name, _MAX_COMMITS)):
            self._take(self._page_at(commit), list(map(self._page_at, parents)))
        for slot in journalled:
            self.authored.setdefault(text_of(slot), slot)
        self.lines = {line for text in (*self.authored, *self._saved) for line in lines_of(text)}

    def whole_copy(self, piece: Slot) -> Slot | None:
        """The latest text that was written with the same comment as this piece has."""
        wanted = _comment_of(piece)
        alike = [slot for slot in self.authored.values() if _comment_of(slot) == wanted]
        return alike[-1] if wanted and alike else self._first_seen_whole.get(wanted)

    def is_stranded_start(self, slot: Slot) -> bool:
        """Whether it is the first lines of a saved entry, without the rest and the comment."""
        text = text_of(slot)
        if slot.id or text in self.authored:
            return False
        return any(saved.startswith(text + "\n") for saved in self._saved)

    def _read(self, commit: str) -> Page:
        data = git.file_at(self._where, commit, self._name) or b""
        return Page(self._file, data.decode("utf-8", "replace"))

    def _take(self, page: Page, parents: list[Page]) -> None:
        inherited = {text_of(slot) for parent in parents for slot in parent.slots}
        new = [slot for slot in page.slots if text_of(slot) not in inherited]
        is_damaged = any(s.is_spliced or s.borrowed or self.is_stranded_start(s) for s in new)
        if len(parents) > 1 or is_damaged or conflict_markers(page.source):
            self.merged.update(map(text_of, new))
        else:
            self.authored.update((text_of(slot), slot) for slot in new)
            self._saved.update(text_of(slot) for slot in new if slot.id)
        for slot in _clear_of_damage(page.slots):
            self._first_seen_whole.setdefault(_comment_of(slot), slot)
            self._saved.add(text_of(slot))


def _clear_of_damage(slots: list[Slot]) -> Iterator[Slot]:
    """The saved entries with neither a stranded start above them nor a stranded end below."""
    for above, slot, below in zip([None, *slots], slots, [*slots[1:], None]):
        is_crowded = (above and not above.id) or (below and (below.is_spliced or below.borrowed))
        if slot.id and not (slot.is_spliced or slot.borrowed or is_crowded):
            yield slot


def text_of(slot: Slot) -> str:
    return plain.with_newlines(slot.raw)


def lines_of(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} - {""}


def _comment_of(slot: Slot) -> str:
    found = comment.PATTERN.search(slot.raw)
    return found[0].strip() if found else ""
