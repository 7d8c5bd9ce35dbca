"""Merge two versions of a memory file, entry by entry, given the version that both began as.

Additions from both sides are kept, a deletion holds, and two different edits of one entry become a
contested pair. Headings, comments and all other text are merged a block at a time in the same way.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from typing import TypeVar

from memloop.base import MemloopError, replace
from memloop.format import comment
from memloop.format.editing import UPDATED, with_comment
from memloop.format.pieces import TOP, Piece, Version
from memloop.markdown.outline import conflict_markers, without_conflict_markers
from memloop.markdown.splice import line_ending
from memloop.model import Action, Entry, Event, MemoryFile, settle
from memloop.text import plain

T = TypeVar("T")

_DELETED = Event(Action.DELETED, detail="on one branch, while another reworded it")
_CONFLICT = re.compile(
    r"(?ms)^<{7}[^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\s?\n(?P<theirs>.*?)^>{7}[^\n]*\n?"
)


def merge(file: MemoryFile, base: str, ours: str, theirs: str) -> str:
    """Return the merged text, or raise `MemloopError`."""
    sources = (base, ours, theirs)
    original = Version(file, base)
    versions = original, Version(file, ours, original), Version(file, theirs, original)
    text = _Merge(file, versions).text()
    has_mark = _changed(*(source.startswith("\ufeff") for source in sources))
    return "\ufeff" * has_mark + text.replace("\n", _changed(*map(line_ending, sources)))


def _changed(base: T, ours: T, theirs: T) -> T:
    """Return the value of the side that changed it; ours, if both did."""
    return theirs if ours == base else ours


class _Merge:
    def __init__(self, file: MemoryFile, versions: tuple[Version, Version, Version]) -> None:
        self._file = file
        self._versions = versions
        self._pieces: dict[Hashable, Piece] = {}  # each as it is on the side that placed it
        self._texts: dict[Hashable, list[str]] = {}  # what each becomes; nothing, if it is deleted
        every = {key: piece for version in versions for key, piece in version.pieces.items()}
        for key, last in every.items():
            base, ours, theirs = (version.pieces.get(key) for version in versions)
            moved = _changed(*(piece and piece.heading for piece in (base, ours, theirs)))
            self._pieces[key] = ours if ours and ours.heading == moved else last
            self._texts[key] = _texts(file, base, ours, theirs)
        for key in [key for key, texts in self._texts.items() if texts]:
            self._keep_what_it_stands_under(self._pieces[key])

    def text(self) -> str:
        """Write the result, and check that it reads back as the same entries."""
        written = []
        expected: Counter[str] = Counter()
        previous = None
        for piece in self._in_order():
            for text in self._texts[piece.key]:
                written.append(_gap(previous, piece) + text)
                expected[text.strip()] += piece.slot is not None
                previous = piece
        result = "".join(written)
        if Counter(slot.raw for slot in Version(self._file, result).slots) != +expected:
            raise MemloopError("its entries would run into each other")
        return result

    def _keep_what_it_stands_under(self, piece: Piece) -> None:
        """Bring back a deleted heading or sentence that the other side put something under."""
        base = self._versions[0].pieces
        is_new_here = piece.key not in base or base[piece.key].heading != piece.heading
        for key in [piece.heading, *(lead.key for lead in piece.leads if is_new_here)]:
            if key != TOP and not self._texts[key]:
                self._texts[key] = [self._pieces[key].text]
                self._keep_what_it_stands_under(self._pieces[key])

    def _in_order(self) -> list[Piece]:
        pieces = self._pieces

        def is_higher(key: Hashable, new: Hashable) -> bool:
            return pieces[key].level < pieces[new].level

        def would_cover(key: Hashable, new: Hashable) -> bool:
            return pieces[key].may_open and not pieces[new].may_open

        found = []
        for heading in [TOP, *_order([each.headings for each in self._versions], is_higher)]:
            below = _order([each.below[heading] for each in self._versions], would_cover)
            found += [] if heading == TOP else [pieces[heading]]
            found += [pieces[key] for key in below if pieces[key].heading == heading]
        return found


def _order(
    lists: list[list[Hashable]], is_barrier: Callable[[Hashable, Hashable], bool]
) -> list[Hashable]:
    """Merge the orders of base, ours and theirs. What was deleted keeps its place in the result.

    Where both sides add at one place, theirs goes after ours, but never past a barrier.
    """
    base, *sides = lists
    order = list(base)
    placed: set[Hashable] = set()
    for side in sides:
        runs = SequenceMatcher(None, base, side, autojunk=False).get_matching_blocks()
        staying = placed | {key for start, _, size in runs for key in base[start : start + size]}
        only_the_others = placed.difference(side)
        moving = set(side) - staying
        order = [key for key in order if key not in moving]
        after = defaultdict(list)
        anchor: Hashable = TOP
        for key in side:
            if key in staying:
                anchor = key
            else:
                after[anchor].append(key)
                placed.add(key)
        order = _with_insertions(order, after, only_the_others, is_barrier)
    return order


def _with_insertions(
    order: list[Hashable],
    after: dict[Hashable, list[Hashable]],
    passable: set[Hashable],
    is_barrier: Callable[[Hashable, Hashable], bool],
) -> list[Hashable]:
    result: list[Hashable] = []
    waiting = after.get(TOP, [])[::-1]
    for key in order:
        while waiting and (key not in passable or is_barrier(key, waiting[-1])):
            result.append(waiting.pop())
        result.append(key)
        waiting += after.get(key, [])[::-1]
    return result + waiting[::-1]


def _gap(previous: Piece | None, piece: Piece) -> str:
    """Return the blank lines before a piece: as they were, unless it has a new neighbour."""
    if not previous:
        return ""
    if previous.key == piece.follows:
        return piece.gap
    if previous.is_item and piece.is_item:
        return piece.gap if piece.previous and piece.previous.is_item else ""
    return piece.gap or ("" if piece.is_item and not previous.slot else "\n")


def _texts(
    file: MemoryFile, base: Piece | None, ours: Piece | None, theirs: Piece | None
) -> list[str]:
    """Return what one piece becomes, given each version of it."""
    if not ours or not theirs:
        only = ours or theirs
        if base and only:
            return _after_deletion(file, base, only)
        return [only.text] if only else []
    if ours.text == theirs.text or (base and base.text in (ours.text, theirs.text)):
        return [theirs.text if base and ours.text == base.text else ours.text]
    if ours.slot and file.is_writable:
        return _changed_on_both_sides(base, ours, theirs)
    if ours.words == theirs.words:
        return [ours.text]
    if UPDATED.match(ours.text):
        return [max(ours.text, theirs.text)]
    raise MemloopError(f"both sides changed “{plain.inline(ours.text, 60)}”")


def _after_deletion(file: MemoryFile, base: Piece, kept: Piece) -> list[str]:
    """Let a deletion hold, without losing what the other side wrote."""
    is_cold = kept.slot is not None and kept.entry.is_cold
    if kept.text == base.text or (kept.words == base.words and not is_cold):
        return []
    if not kept.slot or is_cold:
        return [kept.text]
    if not file.is_writable:
        raise MemloopError(
            f"one side deleted “{plain.inline(base.text, 60)}”, and the other changed it"
        )
    return [_with(kept, replace(kept.stated, id=base.entry.id).with_event(_DELETED))]


def _changed_on_both_sides(base: Piece | None, ours: Piece, theirs: Piece) -> list[str]:
    id = ours.stated.id or theirs.stated.id
    if ours.words == theirs.words or (base and base.words in (ours.words, theirs.words)):
        reworded = theirs if base and ours.words == base.words else ours
        joined = _joined_comments(base, ours, theirs)
        joined = replace(joined, context_parts=reworded.stated.context_parts)
        return [_with(reworded, joined) if id else reworded.text]
    id = id or (base or ours).entry.id
    copies = [replace(side.entry, id=id, is_unstamped=False) for side in (ours, theirs)]
    texts = []
    for side, outcome in zip((ours, theirs), settle.settle(copies)):
        rival_of = side.stated.rival_of or ("" if outcome.id == id else id)
        if outcome.is_shown:
            texts.append(_with(side, replace(side.stated, id=outcome.id, rival_of=rival_of)))
    return texts


def _joined_comments(base: Piece | None, ours: Piece, theirs: Piece) -> Entry:
    """Merge two comments by field, so that a pin on one side outlasts a tag on the other."""
    versions = base.stated if base else Entry(), ours.stated, theirs.stated
    joined = {}
    for name in ("id", "unknown", *comment.FIELDS.values()):
        was, one, other = (getattr(version, name) for version in versions)
        joined[name] = _changed(was, one, other)
        if isinstance(was, tuple):
            removed = set(was) - (set(one) & set(other))
            joined[name] = tuple(each for each in dict.fromkeys(one + other) if each not in removed)
    if ours.entry.life != theirs.entry.life:
        joined["history"] = settle.winner([ours.entry, theirs.entry]).history
    return Entry(**joined)


def _with(piece: Piece, stated: Entry) -> str:
    """Return an entry's text with another comment."""
    assert piece.slot
    return with_comment(comment.PATTERN.sub("", piece.text).rstrip(), stated, piece.slot.shape)


def resolve(file: MemoryFile, source: str) -> str:
    """Merge the two sides of a file that git left with conflict markers. Nothing is deleted."""
    if not conflict_markers(source):
        return source
    sides = (_CONFLICT.sub(rf"\g<{side}>", source) for side in ("ours", "theirs"))
    return merge(file, "", *map(without_conflict_markers, sides))
