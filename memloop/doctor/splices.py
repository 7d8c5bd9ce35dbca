"""Mend entries that a merge has spliced.

When two branches add entries that share four lines, such as a code block, git writes those lines
once. That leaves a first line with no comment, a body under the wrong comment, and a last line with
no body. Each such piece is replaced by the entry as it was written.

A line is removed only if the result has it elsewhere. If an entry has no whole copy, the file is
left as it is, since its pieces are then the only evidence of what it said.
"""

from __future__ import annotations

from memloop.disk.folder import Folder
from memloop.doctor.versions import Versions, lines_of, text_of
from memloop.format import comment
from memloop.format.page import Page
from memloop.format.slots import Shape, Slot
from memloop.index import loading
from memloop.markdown.splice import LINE, Edit, apply, line_ending
from memloop.model.files import FileRole
from memloop.records import Record


class Mending(Record):
    source: str
    done: tuple[str, ...] = ()
    left: tuple[str, ...] = ()  # what could not be mended, and what to do about it


def mend(folder: Folder, page: Page) -> Mending:
    # Reading the history of a large file is slow, so for an archive it takes a sign of damage.
    if not page.file.is_shared or not (page.has_splices or page.file.role is FileRole.NOTES):
        return Mending(page.source, left=_left(page, [s for s in page.slots if s.is_spliced]))
    versions = Versions(folder, page.file)
    pieces = {
        slot: versions.whole_copy(slot) for slot in page.slots if _is_piece(slot, page, versions)
    }
    if lost := [slot for slot, whole in pieces.items() if slot.is_spliced and not whole]:
        return Mending(page.source, left=_left(page, lost))

    wholes = [whole for whole in pieces.values() if whole]
    intact = [slot for slot in page.slots if slot not in pieces and slot.id]
    kept = {line for slot in wholes + intact for line in lines_of(slot.raw)}
    if pieces:  # a retired entry is whole in another file
        for file in folder.pages():
            if file.is_shared and file != page.file:
                kept |= lines_of(loading.load(folder, file)[0])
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
    strangers = lines_of(text) - lines_of(whole.raw) if whole else lines_of(text)
    if whole and not strangers:
        return page.has_splices
    return bool(strangers & versions.lines) if whole else strangers <= versions.lines


def _restored(page: Page, whole: Slot, rest: list[str]) -> str:
    """The entry, and then any lines that were typed into its piece and belong to no other."""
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
