from __future__ import annotations

from memloop.brief.size import over_limits
from memloop.index.facts import lines_in_log
from memloop.index.filter import CURRENT_NOTES, EVERYTHING, Filter
from memloop.model.entry import CURRENT, Entry, Kind, Status
from memloop.model.events import Action
from memloop.model.sections import Role, Section
from memloop.records import replace
from memloop.results import Results
from memloop.store.store import Store
from memloop.store.write import writing
from memloop.text import dates, plain

_OLD_GOAL_DAYS = 30
_MOST_OLD_GOALS = 10


def compress(store: Store, *, dry_run: bool = False) -> Results:
    """Archive what is past its section's limit. Returns what moved, or with `dry_run` would."""
    if dry_run or not store.folder.exists:
        store.require_schema()
        return Results.of(_due(store), notes=_old_goals(store))
    with writing(store, "compress", folding=True) as write:
        due = _due(store)
        for entry in due:
            write.retire(entry, Action.ARCHIVED)
    write.notes += _old_goals(store)
    for warning in over_limits(store):
        write.notes.append(f"{warning} `memloop merge` or `memloop archive` can cut more.")
    return write.results(due)


def _due(store: Store) -> list[Entry]:
    """Oldest first."""
    expired = store.index.select(replace(EVERYTHING, statuses=(Status.EXPIRED,), is_hot=True))
    due = expired + _old_checkpoints(store) + _old_notes(store) + _old_changes(store)
    due = [entry for entry in due if entry.file.is_writable]
    if grant := store.grant:
        due = [entry for entry in due if grant.may_write(entry.scope)]
    return sorted(due, key=lambda entry: entry.rank)


def _old_notes(store: Store) -> list[Entry]:
    old = []
    for section in store.schema.sections:
        keep = _how_many_stay(store, section)
        if keep is not None:
            old += store.index.select(replace(CURRENT_NOTES, sections=(section.name,)))[keep:]
    # Archiving one side of a dispute would settle it unseen.
    return [entry for entry in old if entry.status is not Status.CONTESTED]


def _how_many_stay(store: Store, section: Section) -> int | None:
    """None for all."""
    if section.role is Role.DECISIONS:
        return store.setting("keep_recent_decisions")
    if section.role is Role.COMPLETED:
        return store.setting("keep_recent_completed")
    if section.role in (Role.GOALS, Role.GOTCHAS) or section.holds_one:
        return None
    return section.max_items or None


def _old_checkpoints(store: Store) -> list[Entry]:
    log = store.index.select(Filter(statuses=CURRENT, kinds=(Kind.CHECKPOINT,)))
    most = store.setting("max_checkpoints")
    lines_left = store.setting("max_log_lines")
    for kept, entry in enumerate(log):
        lines_left -= lines_in_log(entry.text)
        if kept >= most or (lines_left < 0 and kept > 0):
            return log[kept:]
    return []


def _old_changes(store: Store) -> list[Entry]:
    records = store.index.select(Filter(statuses=CURRENT, kinds=(Kind.CHANGE,)))
    cutoff = dates.days_from_now(-store.setting("max_change_days"))
    return [e for e in records[store.setting("keep_recent_changes") :] if e.date <= cutoff]


def _old_goals(store: Store) -> list[str]:
    cutoff = dates.days_from_now(-_OLD_GOAL_DAYS)
    notes = []
    for goal in store.index.select(replace(CURRENT_NOTES, roles=(Role.GOALS,))):
        if goal.date and goal.date < cutoff:
            gist = plain.shorten(plain.one_line(goal.text), 80)
            notes.append(f"Goal {goal.id} is over {_OLD_GOAL_DAYS} days old: {gist}")
    return notes[:_MOST_OLD_GOALS]
