"""Mend entries that a merge has spliced, from the versions of them that people wrote.

When two branches add entries that share four lines, such as a code block, git writes those lines
once. That leaves a first line with no comment, a body under the wrong comment, and a last line with
no body. Each such piece is replaced by the entry as it was written.

A line is removed only if the result has it elsewhere. If an entry has no whole copy, the file is
left as it is, since its pieces are then the only evidence of what it said.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache

from memloop import git
from memloop.disk import journal
from memloop.disk.folder import Folder
from memloop.format import comment
from memloop.format.page import Page
from memloop.format.slots import Shape, Slot
from memloop.index import loading
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import LINE, Edit, apply, line_ending
from memloop.model.files import FileRole, MemoryFile
from memloop.records import Record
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
        """Return the latest text that was written with the same comment as this piece has."""
        wanted = _comment_of(piece)
        alike = [slot for slot in self.authored.values() if _comment_of(slot) == wanted]
        return alike[-1] if wanted and alike else self._first_seen_whole.get(wanted)

    def is_stranded_start(self, slot: Slot) -> bool:
        """Tell whether a slot is a saved entry's first lines, without the rest and the comment."""
        text = text_of(slot)
        if slot.id or text in self.authored:
            return False
        return any(saved.startswith(text + "\n") for saved in self._saved)

    def _read(self, commit: str) -> Page:
        data = git.file_at(self._where, commit, self._name) or b""
        return Page(self._file, data.decode("utf-8", "replace"))

    def _is_damaged(self, page: Page, new: list[Slot]) -> bool:
        if conflict_markers(page.source):
            return True
        return any(slot.is_spliced or slot.borrowed or self.is_stranded_start(slot) for slot in new)

    def _take(self, page: Page, parents: list[Page]) -> None:
        inherited = {text_of(slot) for parent in parents for slot in parent.slots}
        new = [slot for slot in page.slots if text_of(slot) not in inherited]
        if len(parents) > 1 or self._is_damaged(page, new):
            self.merged.update(map(text_of, new))
        else:
            self.authored.update((text_of(slot), slot) for slot in new)
            self._saved.update(text_of(slot) for slot in new if slot.id)
        for slot in _clear_of_damage(page.slots):
            self._first_seen_whole.setdefault(_comment_of(slot), slot)
            self._saved.add(text_of(slot))


def _clear_of_damage(slots: list[Slot]) -> Iterator[Slot]:
    """List the saved entries that have no stranded start above and no stranded end below."""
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


class Mending(Record):
    source: str
    done: tuple[str, ...] = ()
    left: tuple[str, ...] = ()  # what could not be mended, and what to do about it


def mend(folder: Folder, page: Page) -> Mending:
    # Reading the history of a large file is slow, so for an archive it takes a sign of damage.
    is_worth_reading = page.has_splices or page.file.role is FileRole.NOTES
    pieces = _pieces(folder, page) if page.file.is_shared and is_worth_reading else {}
    if lost := [slot for slot in page.slots if slot.is_spliced and not pieces.get(slot)]:
        return Mending(page.source, left=_left(page, lost))
    return _with_pieces_restored(page, pieces, _lines_kept(folder, page, pieces))


def _pieces(folder: Folder, page: Page) -> dict[Slot, Slot | None]:
    """Find each piece of an entry, with the whole entry if git or the journal has that."""
    versions = Versions(folder, page.file)
    return {
        slot: versions.whole_copy(slot) for slot in page.slots if _is_piece(slot, page, versions)
    }


def _lines_kept(folder: Folder, page: Page, pieces: dict[Slot, Slot | None]) -> set[str]:
    """Gather the lines that some whole entry will have once the pieces are gone."""
    wholes = list(filter(None, pieces.values()))
    intact = [slot for slot in page.slots if slot not in pieces and slot.id]
    kept = {line for slot in wholes + intact for line in lines_of(slot.raw)}
    for file in folder.pages() if pieces else ():  # a retired entry is whole in another file
        if file.is_shared and file != page.file:
            kept |= lines_of(loading.load(folder, file)[0])
    return kept


def _with_pieces_restored(page: Page, pieces: dict[Slot, Slot | None], kept: set[str]) -> Mending:
    edits = []
    done = []
    for piece, whole in pieces.items():
        lines = LINE.findall(page.source, piece.start, piece.end)
        rest = [line for line in lines if not lines_of(line) <= kept]
        if whole:
            edits.append(Edit(piece.start, piece.end, _restored(page, whole, rest)))
            done.append(f"{page.file}: restored {piece.id} as it was written.")
        elif not piece.id and not rest:
            edits.append(Edit(piece.start, piece.end))
            done.append(f"{page.file}: removed a stranded piece of an entry.")
    return Mending(apply(page.source, edits), tuple(done))


def _is_piece(slot: Slot, page: Page, versions: Versions) -> bool:
    if slot.is_spliced or versions.is_stranded_start(slot):
        return True
    text = text_of(slot)
    if text in versions.authored or not (page.has_splices or text in versions.merged):
        return False
    whole = versions.whole_copy(slot)
    if whole and text_of(whole) == text:
        return False
    # A merge only rearranges lines. With a line of its own, this was edited by hand since.
    if not whole:
        return lines_of(text) <= versions.lines
    strangers = lines_of(text) - lines_of(whole.raw)
    return bool(strangers & versions.lines) if strangers else page.has_splices


def _restored(page: Page, whole: Slot, rest: list[str]) -> str:
    """Write the entry, and then any lines typed into its piece that belong to no other."""
    text = text_of(whole) + "\n"
    if whole.shape is not Shape.ITEM:
        text = f"\n{text}\n"
    typed = "".join(comment.PATTERN.sub("", line) for line in rest)
    return text.replace("\n", line_ending(page.source)) + typed


def _left(page: Page, pieces: list[Slot]) -> tuple[str, ...]:
    return tuple(
        f"{page.file}:{page.line_at(piece.start)}: {piece.id} was spliced into the entry above it, "
        "and no whole copy is here; run `memloop doctor --fix` in the clone that saved it, or part "
        "the two by hand"
        for piece in pieces
    )
