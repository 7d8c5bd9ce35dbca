"""Choose which of many imported entries stay hot: some of each file, most of the current."""

from __future__ import annotations

import re
from collections import deque

from memloop.importers.result import ImportResult
from memloop.model import context
from memloop.model.entry import Entry

_HOT = 60  # about what a brief can carry
_CURRENT = re.compile(r"(?i)active|current|progress|status|todo|brief|overview|(?:^|/)memory\.md")
_OUTDATED = re.compile(r"(?i)(?:^|[/_.-])(?:archived?|old|deprecated|legacy|backup)(?:$|[/_.-])")
_TURNS_FOR_THE_CURRENT = 4


def is_current(name: str) -> bool:
    return bool(_CURRENT.search(name)) and not _OUTDATED.search(name)


def archive_all_but_the_current(found: ImportResult, by_file: dict[str, list[Entry]]) -> None:
    hot = {
        name: [entry for entry in entries if not found.entries[entry.id].is_cold]
        for name, entries in by_file.items()
    }

    def precedence(name: str) -> tuple[bool, str]:
        return is_current(name), max((entry.date for entry in hot[name]), default="")

    names = sorted(hot, key=precedence, reverse=True)
    waiting = {name: _best_first(hot[name]) for name in names}
    room = _HOT
    for is_outdated in (False, True):
        turns = [name for name in names if bool(_OUTDATED.search(name)) == is_outdated]
        while room > 0 and (turns := [name for name in turns if waiting[name]]):
            for name in turns:
                for _ in range(_TURNS_FOR_THE_CURRENT if is_current(name) else 1):
                    if room > 0 and waiting[name]:
                        room -= len(waiting[name].popleft())
    for name in by_file:
        for together in waiting[name]:
            for entry in together:
                found.retire(entry.id)


def _best_first(entries: list[Entry]) -> deque[list[Entry]]:
    """The newest, or else the top. The steps of one list go together."""
    groups: list[list[Entry]] = []
    for entry in entries:
        _, number, _ = context.split_step(entry.context)
        if number > 1 and groups:
            groups[-1].append(entry)
        else:
            groups.append([entry])
    return deque(sorted(groups, key=lambda group: group[0].date or "9", reverse=True))
