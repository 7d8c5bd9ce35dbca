"""Decide what an entry is when it is written more than once.

That happens after a merge or an interrupted move, and by design in the layers that overrule the
team's files. The outcome depends only on what is written, so every clone reaches the same one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from memloop.model import identity
from memloop.model.entry import Entry, Status
from memloop.model.events import Action
from memloop.model.sections import Role
from memloop.records import Record, replace
from memloop.text import dates, plain

# Takes a copy, and gives the wordings of its entry that git shows a hand edit to have replaced.
AskGit = Callable[[Entry], Collection[str]]

_BY_FINALITY = [Status.LIVE, Status.ARCHIVED, Status.SUPERSEDED, Status.RETRACTED]


class Outcome(Record):
    copy: Entry  # with the id of the entry that it belongs to, and the text to show
    id: str  # that it goes by, which for a rival is its own
    is_shown: bool
    status: Status


def settle(
    kin: Sequence[Entry],
    ask_git: AskGit = lambda copy: (),
    ask_files: identity.AskFiles = lambda retired, line: True,
) -> list[Outcome]:
    """Return the outcome for each copy, in order. `kin` has all that share a `kin_keys` key."""
    places: dict[str, list[int]] = defaultdict(list)
    for at, id in enumerate(identity.entry_ids(kin, ask_files)):
        places[id].append(at)
    outcomes: dict[int, Outcome] = {}
    for id, of_one_entry in places.items():
        copies = [replace(kin[at], id=id) for at in of_one_entry]
        outcomes.update(zip(of_one_entry, _settle_entry(copies, ask_git)))
    return [outcomes[at] for at in range(len(kin))]


def _settle_entry(copies: list[Entry], ask_git: AskGit) -> list[Outcome]:
    """Pick the copy to show. Retired stays retired, unless a copy was restored afterwards.

    A current wording that differs from the winner's is a rival. It counts as an entry of its own,
    so that neither version is lost.
    """
    current = _with_current_wording(copies, ask_git)
    winner = _winner(current)
    status = winner.written_status
    has_rival = any(copy.wording != winner.wording for copy in current)
    shown = winner if has_rival else _with_latest_comment(winner, copies)

    outcomes = []
    for copy in copies:
        if copy is shown:
            outcomes.append(Outcome(replace(copy, text=winner.text), copy.id, True, status))
        elif copy.wording == winner.wording or copy not in current:
            outcomes.append(Outcome(copy, copy.id, False, status))
        else:
            alike = (other for other in current if other.wording == copy.wording)
            is_shown = copy is max(alike, key=_precedence)
            outcomes.append(Outcome(copy, identity.rival_id(copy.id, copy), is_shown, status))
    return outcomes


def _winner(copies: list[Entry]) -> Entry:
    latest = [copy for copy in copies if not any(other.has_outlived(copy) for other in copies)]
    return max(latest, key=_precedence)


def _with_current_wording(copies: list[Entry], ask_git: AskGit) -> list[Entry]:
    """Leave out each copy whose wording is known to have been replaced."""
    if len(copies) == 1:
        return copies
    current = [copy for copy in copies if not _is_outdated(copy, copies)] or copies
    in_git = [copy for copy in current if copy.file.is_shared and not copy.is_cold]
    if len({copy.wording for copy in in_git}) < 2:  # as good as always, so git is seldom asked
        return current
    return _without_wordings(current, ask_git(in_git[0]))


def _without_wordings(copies: list[Entry], replaced: Collection[str]) -> list[Entry]:
    """Leave out these wordings, except in a copy that alone knows what became of the entry."""
    lives_reworded = [copy.life for copy in copies if copy.wording not in replaced]
    return [c for c in copies if c.wording not in replaced or c.life not in lives_reworded]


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
    if other.earlier_wordings:
        return copy.wording_digest in other.earlier_wordings or copy.is_unstamped
    # Release 0.2 did not note the words that an edit replaced.
    return copy.is_unstamped or _is_above(other, copy)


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
        _BY_FINALITY.index(copy.written_status),
        copy.file.is_writable,
        copy.history[-1].time if copy.history else "",
        len(copy.history),
        copy.file.layer.height,
        not copy.is_personal,
        copy.text,
        str(copy.to_json()),
    )
