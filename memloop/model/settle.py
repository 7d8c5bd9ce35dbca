"""Decide what an id means when a merge or an interrupted move has written it more than once."""

from __future__ import annotations

from memloop.model.entry import Entry, Status
from memloop.model.events import Event
from memloop.model.ids import derived_id
from memloop.records import Record
from memloop.text import plain

_BY_FINALITY = [Status.LIVE, Status.ARCHIVED, Status.SUPERSEDED, Status.RETRACTED]


class Outcome(Record):
    id: str  # that the copy goes by
    is_shown: bool
    status: Status


def settle(copies: list[Entry]) -> list[Outcome]:
    """The outcome for each copy.

    Retired stays retired, unless a copy's own history shows that it was restored afterwards.
    A copy whose text differs from the winner's is a rival: an entry of its own, so that neither
    version is lost.
    """
    if not copies:
        return []
    winner = max(_not_outgrown(copies), key=_precedence)
    best_of_wording: dict[str, Entry] = {}
    for copy in sorted(copies, key=_precedence, reverse=True):
        best_of_wording.setdefault(_wording(copy), copy)

    outcomes = []
    for copy in copies:
        wording = _wording(copy)
        # An automatic record is only an earlier draft of the one that was given a reason.
        if wording == _wording(winner) or copy.file.is_automatic:
            outcomes.append(Outcome(copy.id, copy is winner, winner.written_status))
        else:
            is_shown = copy is best_of_wording[wording]
            outcomes.append(Outcome(derived_id(copy.id, wording), is_shown, winner.written_status))
    return outcomes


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
        not copy.is_personal,
        copy.text,
        str(copy.to_json()),
    )


def _wording(copy: Entry) -> str:
    return plain.one_line(copy.text)
