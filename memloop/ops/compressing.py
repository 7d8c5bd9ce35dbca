"""Move entries to the cold layer by rule."""

from __future__ import annotations

from memloop.format import names
from memloop.format.entry import Entries, Entry
from memloop.format.schema import Section
from memloop.ops.limits import over_limits
from memloop.store.store import Store
from memloop.text import dates, plain

_OLD_GOAL_DAYS = 30


def compress(store: Store, *, dry_run: bool = False) -> Entries:
    """Archive what is past its section's limit, whole. Returns what moved, or with `dry_run` what would."""
    if dry_run or not store.folder.exists:
        store.require_schema()
        return Entries(_due(store), notes=_old_goals(store))
    with store.write("compress") as write:
        due = _due(store)
        for entry in due:
            write.retire(entry, "archived")
    write.notes += _old_goals(store)
    write.notes += [f"{over} `memloop merge` or `memloop archive` can cut more." for over in over_limits(store)]
    return write.result(*due)


def _due(store: Store) -> list[Entry]:
    """Oldest first. A contested entry waits, since archiving one side would settle the matter unseen."""
    due = store.index.select("state = 'live' AND standing = 'expired'") + _old_checkpoints(store)
    for section in store.schema.sections:
        if (keep := _keeps(store, section)) is not None:
            due += [e for e in store.index.current("note", section.name)[keep:] if e.status != "contested"]
    cutoff = dates.days_from_now(-store.setting("max_change_days"))
    due += [e for e in store.index.current("change")[store.setting("keep_recent_changes") :] if e.date <= cutoff]
    grant = store.grant
    movable = (e for e in due if e.file in names.WRITABLE and (not grant or grant.may_write(e.scope)))
    return sorted(movable, key=lambda entry: entry.rank)


def _keeps(store: Store, section: Section) -> int | None:
    """How many of the newest stay; None for all."""
    if section.name == names.DECISIONS:
        return store.setting("keep_recent_decisions")
    if section.name == names.COMPLETED:
        return store.setting("keep_recent_completed")
    if section.name in (names.GOALS, names.GOTCHAS) or section.holds_one:
        return None
    return section.max_items or None


def _old_checkpoints(store: Store) -> list[Entry]:
    log, room = store.index.current("checkpoint"), store.setting("max_log_lines")
    for kept, entry in enumerate(log):
        room -= names.log_lines(entry.text)
        if kept >= store.setting("max_checkpoints") or (room < 0 and kept):
            return log[kept:]
    return []


def _old_goals(store: Store) -> list[str]:
    cutoff = dates.days_from_now(-_OLD_GOAL_DAYS)
    return [
        f"Goal {goal.id} is over {_OLD_GOAL_DAYS} days old: {plain.shorten(plain.one_line(goal.text), 80)}"
        for goal in store.index.current("note", names.GOALS)
        if goal.date and goal.date < cutoff
    ][:10]
