"""Decide which entry each copy belongs to, where the id that it was read with does not say.

A typed line has no id of its own, only one made from its section and its words. So two lines can
share an id by chance, and one line gets a new id when its heading is reworded.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from memloop.model import context
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.model.files import FileRole
from memloop.model.ids import derived_id


def copy_keys(copy: Entry) -> set[str]:
    """Return the keys that a copy shares with every other that could bear on what it is."""
    keys = {copy.id, copy.rival_of}
    if copy.is_typed:
        keys.update([copy.wording_digest, *copy.earlier_wordings])
    if copy.is_unstamped:
        keys.add(_id_by_place(copy))
    return keys - {""}


def rival_id(id: str, copy: Entry) -> str:
    """Return the id of a copy as an entry of its own, beside another version of that id."""
    return derived_id(id, copy.wording)


def entry_ids(related: Sequence[Entry]) -> list[str]:
    """Return the id of the entry that each copy belongs to."""
    by_id: dict[str, list[Entry]] = defaultdict(list)
    for copy in related:
        by_id[copy.id].append(copy)
    found = []
    for copy in related:
        id = _id_of_line(copy, by_id) if copy.is_unstamped and not copy.is_cold else copy.id
        has_been_parted = rival_id(id, copy) in by_id
        found.append(rival_id(id, copy) if has_been_parted else id)
    return found


def _id_of_line(line: Entry, by_id: dict[str, list[Entry]]) -> str:
    others = [other for other in by_id[line.id] if other is not line]
    is_namesake = bool(others) and all(_is_another_line(line, other) for other in others)
    id = _id_by_place(line) if is_namesake else line.id
    has_been_stamped = any(not other.is_unstamped for other in by_id.get(id, ()))
    if has_been_stamped or not line.file.is_writable:
        return id
    return next((each for each in sorted(by_id) if _overrules(by_id[each], line)), id)


def _overrules(copies: list[Entry], line: Entry) -> bool:
    """Tell whether a higher layer overrules this line, whose heading has been reworded since."""
    above = [copy for copy in copies if copy.file.layer.height and copy.is_typed]
    return any(
        copy.is_personal == line.is_personal
        and line.wording_digest in copy.earlier_wordings
        and all(_is_another_line(other, copy) for other in copies if other.is_unstamped)
        for copy in above
    )


def _is_another_line(line: Entry, other: Entry) -> bool:
    """Tell whether two copies with one id are the same words, typed in different places."""
    if line.text != other.text:
        return False
    if line.file.role is FileRole.TOPIC:
        return other.file.role is not FileRole.TOPIC or other.file.name < line.file.name
    if not other.is_cold:
        return False
    if other.events(Action.MOVED):  # it took its context along, and perhaps its old heading
        return context.without_steps(other.context) not in (_place(line), _place(line)[1:])
    return _place(line) != _place(other)


def _id_by_place(line: Entry) -> str:
    return derived_id(line.id, line.file.name, *_place(line))


def _place(entry: Entry) -> tuple[str, ...]:
    return entry.section, *context.without_steps(entry.context)
