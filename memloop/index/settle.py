"""Decide what an id means when it is written more than once, after a merge or an interrupted move."""

from __future__ import annotations

from memloop.format import names
from memloop.format.entry import Entry
from memloop.format.ids import derived_id
from memloop.format.reading import life

_FINALITY = {"live": 0, "archived": 1, "superseded": 2, "retracted": 3}


def settle(copies: list[Entry]) -> list[tuple[str, bool, str]]:
    """For each copy: the id that it goes by, whether it is the one shown, and its status.

    Retired stays retired, unless a copy's own history shows that it was restored afterwards.
    Copies that differ in text are separate entries, so that neither version is lost.
    """
    lives = [tuple(tuple(event.values()) for event in life(copy)) for copy in copies]
    outgrown = {events[:length] for events in set(lives) for length in range(len(events))}
    winner = max((copy for copy, events in zip(copies, lives) if events not in outgrown), key=_weight)
    shown: dict[str, Entry] = {}
    for copy in sorted(copies, key=_weight, reverse=True):
        shown.setdefault(_wording(copy), copy)
    verdicts = []
    for copy in copies:
        wording = _wording(copy)
        is_rival = wording != _wording(winner) and copy.file != names.AUTO_CHANGES
        id = derived_id(copy.id, wording) if is_rival else copy.id
        verdicts.append((id, copy is (shown[wording] if is_rival else winner), winner.status))
    return verdicts


def _weight(copy: Entry) -> tuple[object, ...]:
    """Depends only on what is written, so that every clone picks the same copy."""
    last_change = copy.history[-1]["time"] if copy.history else ""
    written = repr((copy.section, copy.scope, copy.history, copy.prints, copy.stands))
    is_writable = copy.file in names.WRITABLE
    return _FINALITY[copy.status], is_writable, last_change, len(copy.history), not copy.is_personal, copy.text, written


def _wording(copy: Entry) -> str:
    return " ".join(copy.text.split())
