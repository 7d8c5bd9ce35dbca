"""Where each entry is in a file, and which headings, label and sentence it stands under."""

from __future__ import annotations

import re
from hashlib import blake2b
from typing import NamedTuple

from memloop.base import Word
from memloop.format import comment
from memloop.markdown import containers
from memloop.markdown.splice import LINE
from memloop.model import context
from memloop.model.context import Context

# A typed entry that memloop has stamped may have its day there, but never a time.
_SAVED = re.compile(rf"{comment.OPENING}\S+ at:(?:\S+T|\S+ by:)")


_LABEL = re.compile(r"(\*\*|__)((?:(?!\1).){1,200})\1(?: ?\([^()]{1,60}\))?[:：]?")
_ENDS_IN_A_COLON = re.compile(r"[:：][*_]{0,2}$")
_TABLE_RULE = re.compile(r"\n *:?-+:? *\|")
_MOST_STEPS = 50  # a longer list is only numbered


class Shape(Word):
    ITEM = "item"  # of a list
    PROSE = "prose"  # a paragraph, table, quote or code block
    RECORD = "record"  # a `### time — title` heading and what follows it


class Slot(NamedTuple):
    start: int
    end: int
    shape: Shape
    heading: str
    group: str
    raw: str
    heading_repeats: bool = False
    twins_before: int = 0  # places with the same text, earlier in its section
    is_indented: bool = False
    context: Context = ()
    is_lead: bool = False  # all of it is a part of the context of what follows

    @property
    def digest(self) -> str:
        """Name the slot by all that its entry is read from, which is every field but its span."""
        _, _, *content = self
        return blake2b(repr(content).encode(), digest_size=8).hexdigest()

    @property
    def id(self) -> str:
        found = comment.PATTERN.search(self.raw)
        return found[1] if found else ""

    @property
    def was_saved(self) -> bool:
        """Whether memloop wrote it, rather than a person."""
        return " at:" in self.raw and _SAVED.search(self.raw) is not None


def parted(source: str, block: Slot) -> list[Slot]:
    """Split a block that has several comments, after each line that has one."""
    if block.raw.count(comment.OPENING) < 2:
        return [block]
    lines = LINE.finditer(source, block.start, block.end)
    cuts = [line.end() for line in lines if comment.PATTERN.search(line[0])][:-1]
    spans = zip([block.start, *cuts], [*cuts, block.end])
    return [block._replace(start=at, end=end, raw=source[at:end].strip()) for at, end in spans]


def in_context(passage: list[Slot], headings: Context) -> list[Slot]:
    """Give each slot between one heading, rule or wall and the next its context.

    What memloop saved takes no label or sentence from its place, which nobody chose.
    """
    steps = _steps(passage)
    above = _Above(headings)
    placed = []
    for at, (slot, following) in enumerate(zip(passage, [*passage[1:], None])):
        if slot.was_saved:
            placed.append(slot._replace(context=headings))
        elif _is_paragraph(slot):
            placed.append(above.paragraph(slot, following))
        elif slot.shape is Shape.ITEM:
            placed.append(above.item(slot, following, steps.get(at, ())))
        else:
            placed.append(above.block(slot))
    return placed


class _Above:
    """What stands above the next slot of a passage. Each method places one kind of slot."""

    def __init__(self, headings: Context) -> None:
        self._headings = headings
        self._label: Context = ()
        self._lead: Context = ()
        self._opener: Context = ()  # an item that ends in a colon, for the code block below it

    def paragraph(self, slot: Slot, following: Slot | None) -> Slot:
        text = _text(slot)
        self._lead = self._opener = ()
        if _LABEL.fullmatch(text):
            own, self._label = self._headings, (_unbolded(text),)
            is_lead = following is not None and not _is_label_or_saved(following)
        else:
            own = self._headings + self._label
            is_lead = following is not None and _introduces(text, following)
            self._lead = (context.part(text),) if is_lead else ()
        return slot._replace(context=own, is_lead=is_lead and len(text) <= context.LONGEST_PART)

    def item(self, slot: Slot, following: Slot | None, step: Context) -> Slot:
        self._opener = step
        if following and following.shape is Shape.PROSE and _ENDS_IN_A_COLON.search(_text(slot)):
            self._opener += (context.part(_text(slot)),)
        return slot._replace(context=self._headings + self._label + self._lead + step)

    def block(self, slot: Slot) -> Slot:
        return slot._replace(context=self._headings + self._label + self._lead + self._opener)


def as_part(text: str) -> str:
    """Return what an entry with this text is in the context of those that it introduces."""
    return _unbolded(text) if _LABEL.fullmatch(text) else context.part(text)


def _unbolded(label: str) -> str:
    return context.part(label.replace(label[:2], "", 2))


def _text(slot: Slot) -> str:
    text = comment.PATTERN.sub("", slot.raw).strip()
    return text[len(containers.marker(text)) :].strip() if slot.shape is Shape.ITEM else text


def _is_paragraph(slot: Slot) -> bool:
    if slot.shape is not Shape.PROSE or slot.is_indented:
        return False
    if slot.raw.startswith(">"):
        return _ENDS_IN_A_COLON.search(_text(slot)) is not None
    return not context.opens_block(slot.raw) and not _TABLE_RULE.search(slot.raw[:2000])


def _is_label_or_saved(slot: Slot) -> bool:
    return slot.was_saved or _LABEL.fullmatch(_text(slot)) is not None


def _introduces(paragraph: str, following: Slot) -> bool:
    if following.was_saved or following.shape is Shape.RECORD:
        return False
    if _ENDS_IN_A_COLON.search(paragraph):
        return not _is_label_or_saved(following) and not _is_lead_like(following)
    return not _is_paragraph(following)


def _is_lead_like(slot: Slot) -> bool:
    return _is_paragraph(slot) and _ENDS_IN_A_COLON.search(_text(slot)) is not None


def _steps(passage: list[Slot]) -> dict[int, Context]:
    """Return the context that each numbered item gets from its place in its list, by index."""
    steps: dict[int, Context] = {}
    for numbers in _numbered_lists(passage):
        count = max(numbers.values()) + (0 in numbers.values())
        if len(numbers) <= _MOST_STEPS:
            steps.update({at: (context.step(number, count),) for at, number in numbers.items()})
    return steps


def _numbered_lists(passage: list[Slot]) -> list[dict[int, int]]:
    """Number each list's items. It goes on past code and paragraphs, as long as its numbers do."""
    lists: list[dict[int, int]] = []
    last_typed = last_at = -2
    for at, slot in enumerate(passage):
        if slot.shape is not Shape.ITEM or not slot.raw[0].isdecimal() or slot.was_saved:
            continue
        typed = int(containers.marker(slot.raw)[:-1] or 0)
        if lists and (typed > last_typed or at == last_at + 1):
            lists[-1][at] = max(typed, lists[-1][last_at] + 1)  # some people write 1. each time
        else:
            lists.append({at: typed})
        last_typed, last_at = typed, at
    return lists


def is_only_an_opening(text: str) -> bool:
    return bool(_LABEL.fullmatch(text) or _ENDS_IN_A_COLON.search(text))
