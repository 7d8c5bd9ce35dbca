"""Tell apart lines that were typed alike in different places, and so were given one id."""

from __future__ import annotations

from memloop.model import context
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.model.files import FileRole
from memloop.model.ids import derived_id


def own_ids(copies: dict[int, Entry]) -> dict[int, str]:
    """By row, for those that are not copies of the others at all."""
    found = {}
    for row, copy in copies.items():
        if copy.is_typed and not copy.history and not copy.is_cold:
            others = [other for other_row, other in copies.items() if other_row != row]
            if others and all(_gives_way(copy, other) for other in others):
                found[row] = derived_id(copy.id, copy.file.name, *_place(copy))
    return found


def _gives_way(copy: Entry, other: Entry) -> bool:
    if copy.text != other.text:
        return False
    if copy.file.role is FileRole.TOPIC:
        return other.file.role is not FileRole.TOPIC or other.file.name < copy.file.name
    # The line that a merge brought back is where it was. One under another label is new.
    return other.is_cold and _place(copy) != _place(other) and _has_a_place(copy, other)


def _has_a_place(copy: Entry, other: Entry) -> bool:
    """If neither has a context, the other was only moved to another section."""
    return bool(copy.context or other.context) or not other.events(Action.MOVED)


def _place(entry: Entry) -> tuple[str, ...]:
    return entry.section, *context.without_steps(entry.context)
