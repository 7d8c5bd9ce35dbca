"""Choose the entries that are past a limit or least useful, and move them to the archive."""

from __future__ import annotations

from collections import Counter
from hashlib import sha256

from memloop.anchors.staleness import Staleness
from memloop.base import replace
from memloop.disk import templates
from memloop.format import pieces, schema_yaml
from memloop.format.page import read_page
from memloop.index import CURRENT_NOTES, EVERYTHING, Filter, Term
from memloop.index.database import lines_in_log
from memloop.model import FileRole, Results, Role, Section, files
from memloop.model.entry import CURRENT, Action, Entry, Kind, Status, distinct
from memloop.recall import priority
from memloop.state import ProjectLog
from memloop.store import Store, journal, lists, size
from memloop.store.destination import Destination, Mode
from memloop.store.write import writing
from memloop.text import dates, plain

_OLD_GOAL_DAYS = 30
_MOST_OLD_GOALS = 10

_FILL = 0.9  # of the limit, so that the next save does not bring the warning back
_NOT_STANDING = replace(CURRENT_NOTES, lacks=Term.STANDING, without_leads=True)
STUCK = (
    "What is left is pinned, a convention, contested or kept by keep_recent_*: "
    "unpin or archive some of it, or raise trigger_chars with `memloop config`."
)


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
    ProjectLog(store.folder).note("compressed")
    write.notes += _roll_archive(store, journal.FOLLOW_UP if write.ids else "compress")
    write.notes += _old_goals(store) + _still_over(store)
    return write.results(due)


def _due(store: Store, fit: bool) -> list[Entry]:
    due = past_limits(store)
    if fit:
        store.require_everything("fit the whole memory to its limit")
        due += least_useful(store, due)
    return due


def _roll_archive(store: Store, action: str) -> list[str]:
    """Move a large archive's text into small files, so that a correction stays quick."""
    destination = Destination(store.folder)
    file = destination.file_for(files.ARCHIVE)
    if store.principal or file.is_held or len(store.folder.text(file)) <= pieces.PART_CHARS:
        return []
    with writing(store, action) as write:
        texts = pieces.cut(read_page(file, write.text(file)))
        for text in texts:  # two branches that roll the same archive make the same files
            part = files.archive_part(sha256(text.encode()).hexdigest())
            write.set_text(destination.file_for(part), text)
        write.set_text(file, templates.blank_page(file, store.schema))
        if file.is_shared:
            schema = write.text(files.SCHEMA)
            raised = schema_yaml.with_setting(schema, "format", files.FORMAT_VERSION, "memloop")
            write.set_text(files.SCHEMA, raised)
    return [f"Rolled {file} into {plain.count(len(texts), 'file')} in archive/."]


def _still_over(store: Store) -> list[str]:
    notes = []
    for warning in size.memory_warnings(store):
        remedy = "`memloop compress --fit` archives the least useful entries."
        notes.append(f"{warning} {remedy if can_fit(store) else STUCK}")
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


def past_limits(store: Store) -> list[Entry]:
    """List the entries that are past their section's own limit, oldest first."""
    expired = store.index.select(replace(EVERYTHING, statuses=(Status.EXPIRED,), is_hot=True))
    due = expired + old_checkpoints(store) + _old_notes(store) + _old_changes(store)
    return sorted(_leaving_lists_whole(store, _movable(store, due)), key=lambda entry: entry.rank)


def least_useful(store: Store, going: list[Entry]) -> list[Entry]:
    """List what else must go for MEMORY.md to fit its limit; nothing, if it cannot fit."""
    chars = size.memory_chars(store) - sum(map(_chars, filter(_is_in_memory, going)))
    limit = store.setting("trigger_chars")
    if chars <= limit or not can_fit(store):
        return []
    gone = {entry.id for entry in going}
    found = []
    candidates = _leaving_lists_whole(store, _least_useful_first(store))
    for least in candidates:
        if chars <= limit * _FILL:
            break
        for entry in lists.with_their_lists(store.index, lists.steps_with(store.index, least)):
            if entry.id not in gone:
                gone.add(entry.id)
                found.append(entry)
                chars -= _chars(entry)
    return found


def can_fit(store: Store) -> bool:
    """Tell whether archiving could make MEMORY.md fit. A hook asks, so little is read."""
    contested = store.index.select(replace(CURRENT_NOTES, statuses=(Status.CONTESTED,)))
    recent = _kept_as_recent(store)
    staying = filter(_is_in_memory, distinct(priority.standing(store) + contested + recent))
    if sum(map(_chars, staying)) >= store.setting("trigger_chars"):
        return False
    sections = store.index.count_by_section(replace(_NOT_STANDING, statuses=(Status.LIVE,)))
    return any(store.schema.section(name).role is not Role.STATE for name in sections)


def old_checkpoints(store: Store) -> list[Entry]:
    log = store.index.select(Filter(statuses=CURRENT, kinds=(Kind.CHECKPOINT,)))
    most = store.setting("max_checkpoints")
    lines_left = store.setting("max_log_lines")
    for kept, entry in enumerate(log):
        lines_left -= lines_in_log(entry.text)
        if kept >= most or (lines_left < 0 and kept > 0):
            return log[kept:]
    return []


def _least_useful_first(store: Store) -> list[Entry]:
    favoured = priority.favoured([store])
    stale = {entry.id for entry in Staleness(store).stale_entries()}

    def usefulness(entry: Entry) -> int:
        if entry.role is Role.GOALS or store.schema.section(entry.section).holds_one:
            return 3
        if entry.id in favoured:
            return 2
        is_slight = entry.is_doubtful or entry.id in stale or entry.role is Role.COMPLETED
        return 0 if is_slight else 1

    notes = list(filter(_is_in_memory, store.index.select(_NOT_STANDING)))
    depth = _depths(notes)
    recent = {entry.id for entry in _kept_as_recent(store)}
    notes = [entry for entry in _movable(store, notes) if entry.id not in recent]
    return sorted(notes, key=lambda entry: (usefulness(entry), -depth[entry.id], entry.rank))


def _depths(newest_first: list[Entry]) -> dict[str, int]:
    """Measure how far down its section each entry is, so that the largest section gives first."""
    sizes: Counter[str] = Counter()
    depths = {}
    for entry in newest_first:
        depths[entry.id] = sizes[entry.section]
        sizes[entry.section] += _chars(entry)
    return depths


def _kept_as_recent(store: Store) -> list[Entry]:
    kept = []
    for section in store.schema.sections:
        is_counted = section.role in (Role.DECISIONS, Role.COMPLETED)
        if is_counted and (keep := _how_many_stay(store, section)):
            kept += store.index.select(replace(_NOT_STANDING, sections=(section.name,)), keep)
    return kept


def _movable(store: Store, entries: list[Entry]) -> list[Entry]:
    """Keep the entries that may move. Archiving one side of a dispute would settle it unseen."""
    grant = store.grant
    return [
        entry
        for entry in entries
        if entry.file.is_writable and entry.status is not Status.CONTESTED
        if not grant or grant.may_write(entry.scope)
    ]


def _leaving_lists_whole(store: Store, entries: list[Entry]) -> list[Entry]:
    """Leave out the entries that cannot go alone: a step, or what opens a list."""
    ids = {entry.id for entry in entries}

    def is_free(entry: Entry) -> bool:
        if not entry.is_typed and not entry.context:
            return True
        together = lists.with_their_lists(store.index, lists.steps_with(store.index, entry))
        return all(other.id in ids or other.is_lead for other in together)

    return list(filter(is_free, entries))


def _is_in_memory(entry: Entry) -> bool:
    return entry.usual_file.role is FileRole.NOTES


def _chars(entry: Entry) -> int:
    return len(f"- {entry.text}\n")


def _old_notes(store: Store) -> list[Entry]:
    old = []
    for section in store.schema.sections:
        keep = _how_many_stay(store, section)
        if keep is not None:
            old += store.index.select(replace(_NOT_STANDING, sections=(section.name,)))[keep:]
    return old


def _how_many_stay(store: Store, section: Section) -> int | None:
    """Return how many of a section's entries stay; None for all."""
    if section.role is Role.DECISIONS:
        return store.setting("keep_recent_decisions")
    if section.role is Role.COMPLETED:
        return store.setting("keep_recent_completed")
    if section.role in (Role.GOALS, Role.GOTCHAS) or section.holds_one:
        return None
    return section.max_items or None


def _old_changes(store: Store) -> list[Entry]:
    records = store.index.select(Filter(statuses=CURRENT, kinds=(Kind.CHANGE,)))
    cutoff = dates.days_from_now(-store.setting("max_change_days"))
    return [e for e in records[store.setting("keep_recent_changes") :] if e.date <= cutoff]
