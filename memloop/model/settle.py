"""Decide what an id means when a merge or an interrupted move has written it more than once."""

from __future__ import annotations

from collections.abc import Collection

from memloop.model.entry import Entry, Status
from memloop.model.events import Action, Event
from memloop.model.ids import derived_id
from memloop.model.sections import Role
from memloop.records import Record
from memloop.text import dates, plain

_BY_FINALITY = [Status.LIVE, Status.ARCHIVED, Status.SUPERSEDED, Status.RETRACTED]


class Outcome(Record):
    id: str  # that the copy goes by
    is_shown: bool
    status: Status


def settle(copies: list[Entry], replaced: Collection[str] = ()) -> list[Outcome]:
    """The outcome for each copy. `replaced` has the wordings that a later edit took the place of.

    Retired stays retired, unless a copy's own history shows that it was restored afterwards.
    A copy whose text differs from the winner's is a rival: an entry of its own, so that neither
    version is lost.
    """
    if not copies:
        return []
    drafts = [copy for copy in copies if _is_earlier_draft(copy, copies, replaced)]
    candidates = [copy for copy in copies if copy not in drafts] or copies
    winner = max(_not_outgrown(candidates), key=_precedence)
    best_of_wording: dict[str, Entry] = {}
    for copy in sorted(candidates, key=_precedence, reverse=True):
        best_of_wording.setdefault(wording(copy), copy)

    outcomes = []
    for copy in copies:
        if wording(copy) == wording(winner) or copy not in candidates:
            outcomes.append(Outcome(copy.id, copy is winner, winner.written_status))
        else:
            is_shown = copy is best_of_wording[wording(copy)]
            id = derived_id(copy.id, wording(copy))
            outcomes.append(Outcome(id, is_shown, winner.written_status))
    return outcomes


def wording(copy: Entry) -> str:
    return plain.one_line(copy.text)


def _is_earlier_draft(copy: Entry, copies: list[Entry], replaced: Collection[str]) -> bool:
    """Whether another copy says all that this one does, and has lived through as much."""
    if copy.file.is_automatic:  # the record from before it was given a reason
        return True
    if any(_is_edit_of(other, copy) for other in copies):
        return True
    others = [o for o in copies if wording(o) != wording(copy) and o.life == copy.life]
    if wording(copy) in replaced:
        return any(wording(other) not in replaced for other in others)
    return copy.role is Role.COMPLETED and any(_closes_more_fully(o, copy) for o in others)


def _is_edit_of(other: Entry, copy: Entry) -> bool:
    ours, theirs = (entry.events(Action.EDITED) for entry in (copy, other))
    is_edited_further = len(theirs) > len(ours) and theirs[: len(ours)] == ours
    return is_edited_further and other.life[: len(copy.life)] == copy.life


def _closes_more_fully(other: Entry, copy: Entry) -> bool:
    """One goal, closed on two branches: on different days, or with an outcome on only one."""
    ours, theirs = (plain.one_line(dates.undated(entry.text)) for entry in (copy, other))
    if ours == theirs:
        return other.text < copy.text
    return theirs.startswith(ours + " | ")


def _not_outgrown(copies: list[Entry]) -> list[Entry]:
    """Without each copy whose life another copy continues."""
    continued: set[tuple[Event, ...]] = set()
    for copy in copies:
        life = copy.life
        continued.update(life[:length] for length in range(len(life)))
    return [copy for copy in copies if copy.life not in continued]


def _precedence(copy: Entry) -> tuple[object, ...]:
    """Depends only on what is written, so that every clone picks the same copy."""
    return (
        _BY_FINALITY.index(copy.written_status),
        copy.file.is_writable,
        copy.history[-1].time if copy.history else "",
        len(copy.history),
        copy.file.layer.height,
        not copy.is_personal,
        copy.text,
        str(copy.to_json()),
    )
