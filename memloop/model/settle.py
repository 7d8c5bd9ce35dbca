"""Decide which entry each copy belongs to, and what the copies of one entry come to."""

from collections import defaultdict
from collections.abc import Sequence

from memloop.base import Record, replace
from memloop.model import context, fields
from memloop.model.entry import Action, Entry, Status
from memloop.model.files import FileRole
from memloop.model.ids import derived_id
from memloop.model.schema import Role
from memloop.text import dates, plain

_BY_FINALITY = [Status.LIVE, Status.ARCHIVED, Status.SUPERSEDED, Status.RETRACTED]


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


class Outcome(Record):
    copy: Entry  # with the id of the entry that it belongs to, and the text to show
    id: str  # that it goes by, which for a rival is its own
    is_shown: bool
    status: Status


def settle(related: Sequence[Entry]) -> list[Outcome]:
    """Return the outcome for each copy, in order. Give all that share a key of `copy_keys`."""
    places: dict[str, list[int]] = defaultdict(list)
    for at, id in enumerate(entry_ids(related)):
        places[id].append(at)
    outcomes: dict[int, Outcome] = {}
    for id, of_one_entry in places.items():
        copies = [replace(related[at], id=id) for at in of_one_entry]
        outcomes.update(zip(of_one_entry, _settle_entry(copies)))
    return [outcomes[at] for at in range(len(related))]


def _settle_entry(copies: list[Entry]) -> list[Outcome]:
    """Pick the copy to show. Retired stays retired, unless a copy was restored afterwards.

    A current wording that differs from the winner's is a rival. It counts as an entry of its own,
    so that neither version is lost.
    """
    current = [copy for copy in copies if not _is_outdated(copy, copies)] or copies
    best = winner(current)
    status = best.written_status
    has_rival = any(copy.wording != best.wording for copy in current)
    shown = best if has_rival else _with_latest_comment(best, copies)

    outcomes = []
    for copy in copies:
        if copy is shown:
            outcomes.append(Outcome(replace(copy, text=best.text), copy.id, True, status))
        elif copy.wording == best.wording or copy not in current:
            outcomes.append(Outcome(copy, copy.id, False, status))
        else:
            alike = (other for other in current if other.wording == copy.wording)
            is_shown = copy is max(alike, key=_precedence)
            outcomes.append(Outcome(copy, rival_id(copy.id, copy), is_shown, status))
    return outcomes


def winner(copies: list[Entry]) -> Entry:
    """Return the copy whose status holds."""
    latest = [copy for copy in copies if not any(other.has_outlived(copy) for other in copies)]
    return max(latest, key=_precedence)


def _is_outdated(copy: Entry, copies: list[Entry]) -> bool:
    if copy.file.is_automatic:  # the record from before it was given a reason
        return True
    others = [other for other in copies if other.wording != copy.wording]
    if any(_rewords(other, copy) or _closes_more_fully(other, copy) for other in others):
        return True
    return any(_was_reworded_beneath(copy, other, copies) for other in others)


def _rewords(other: Entry, copy: Entry) -> bool:
    """Tell whether the other copy was made from this one's very words."""
    if other.life[: len(copy.life)] != copy.life:
        return False
    ours, theirs = copy.events(Action.EDITED), other.events(Action.EDITED)
    is_edited_further = len(theirs) > len(ours) and theirs[: len(ours)] == ours
    if not is_edited_further:
        return _is_above(other, copy) and copy.wording_digest in _wordings_since(other, copy)
    if copy.is_unstamped or copy.wording_digest in other.earlier_wordings:
        return True
    return not other.earlier_wordings and _is_above(other, copy)  # `was` is optional


def _was_reworded_beneath(copy: Entry, lower: Entry, copies: list[Entry]) -> bool:
    """Tell whether a copy only repeats a line, as a pin does, that was then edited by hand."""
    if not _is_above(copy, lower) or copy.life != lower.life:
        return False
    if copy.events(Action.EDITED) != lower.events(Action.EDITED):
        return False
    digest = copy.wording_digest
    if digest not in copy.earlier_wordings or _wordings_since(copy, lower) - {digest}:
        return False
    originals = (other for other in copies if digest not in other.earlier_wordings)
    return all(original.wording != copy.wording for original in originals)


def _with_latest_comment(winner: Entry, copies: list[Entry]) -> Entry:
    """Return the copy whose comment holds. A hand edit changes the words, and undoes no pin."""
    alike = [
        copy
        for copy in copies
        if copy.life == winner.life and copy.events(Action.EDITED) == winner.events(Action.EDITED)
        if copy.is_personal == winner.is_personal and copy.history != winner.history
    ]
    return max([winner, *alike], key=_precedence)


def _is_above(copy: Entry, other: Entry) -> bool:
    """Tell whether a copy was written to overrule the other, and to leave that where it is."""

    def order(each: Entry) -> tuple[int, str, int]:
        return each.file.layer.height, each.last_touched, len(each.history)

    return copy.file.layer.height > 0 and copy.file != other.file and order(copy) > order(other)


def _wordings_since(copy: Entry, earlier: Entry) -> set[str]:
    return set(copy.earlier_wordings) - set(earlier.earlier_wordings)


def _closes_more_fully(other: Entry, copy: Entry) -> bool:
    """Compare one goal as closed on two branches: on different days, or once with no outcome."""
    if copy.role is not Role.COMPLETED or other.life != copy.life:
        return False
    ours, theirs = (plain.one_line(dates.undated(entry.text)) for entry in (copy, other))
    if ours == theirs:
        return other.text < copy.text
    return theirs.startswith(ours + " | ")


def _precedence(copy: Entry) -> tuple[object, ...]:
    return (
        not (copy.is_strayed and copy.is_cold),  # the archive says why a deleted line went
        _BY_FINALITY.index(copy.written_status),
        copy.file.is_writable,
        copy.history[-1].time if copy.history else "",
        len(copy.history),
        copy.file.layer.height,
        not copy.is_personal,
        copy.text,
        str(fields.to_json(copy)),
    )
