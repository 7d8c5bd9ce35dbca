from __future__ import annotations

from memloop.brief import surplus
from memloop.index.filter import CURRENT_NOTES
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.model.sections import Role
from memloop.records import replace
from memloop.results import Results
from memloop.store import size
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import writing
from memloop.text import dates, plain

_OLD_GOAL_DAYS = 30
_MOST_OLD_GOALS = 10


def compress(store: Store, *, dry_run: bool = False, fit: bool = False) -> Results:
    """Archive what is past its section's limit. Returns what moved, or with `dry_run` would.

    With `fit`, the least useful entries go too, until MEMORY.md is under its limit.
    """
    if dry_run or not store.folder.exists:
        store.require_schema()
        due = _due(store, fit)
        return Results.of(due, notes=_old_goals(store) + ([] if due else _still_over(store)))
    with writing(store, "compress", Mode.FOLDING) as write:
        due = _due(store, fit)
        for entry in due:
            write.retire(entry, Action.ARCHIVED)
    write.notes += _old_goals(store) + _still_over(store)
    return write.results(due)


def _due(store: Store, fit: bool) -> list[Entry]:
    due = surplus.past_limits(store)
    if fit:
        store.require_everything("fit the whole memory to its limit")
        due += surplus.least_useful(store, due)
    return due


def _still_over(store: Store) -> list[str]:
    notes = []
    for warning in size.memory_warnings(store):
        remedy = "`memloop compress --fit` archives the least useful entries."
        notes.append(f"{warning} {remedy if surplus.can_fit(store) else surplus.STUCK}")
    return notes + [
        f"{warning} `memloop archive` can cut it." for warning in size.log_warnings(store)
    ]


def _old_goals(store: Store) -> list[str]:
    cutoff = dates.days_from_now(-_OLD_GOAL_DAYS)
    notes = []
    for goal in store.index.select(replace(CURRENT_NOTES, roles=(Role.GOALS,))):
        if goal.date and goal.date < cutoff:
            gist = plain.shorten(plain.one_line(goal.text), 80)
            notes.append(f"Goal {goal.id} is over {_OLD_GOAL_DAYS} days old: {gist}")
    return notes[:_MOST_OLD_GOALS]
