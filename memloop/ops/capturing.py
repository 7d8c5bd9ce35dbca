"""Record the working tree's change."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memloop import git
from memloop.changes import diff, heuristics, snapshot
from memloop.disk import patches
from memloop.errors import MemloopError, unknown
from memloop.format import names
from memloop.format.change import TYPES, Change
from memloop.format.entry import Entries, Entry
from memloop.ops import drafts
from memloop.store.store import Store

if TYPE_CHECKING:
    from memloop.store.write import Write


def capture(
    store: Store,
    reason: str = "",
    *,
    summary: str = "",
    type: str = "",
    risks: Sequence[str] = (),
    tests: Sequence[str] = (),
    tags: Sequence[str] = (),
    scope: str = "",
    open_items: Sequence[str] = (),
    id: str = "",
) -> Entries:
    """Record the staged, unstaged and untracked change for the team; or, with `id`, describe an automatic record.

    Returns the record, if there was anything to record, and then a goal for each open item.
    """
    if type and type not in TYPES:
        raise unknown("type", type, TYPES)
    said = Change(type, summary, reason, risks=drafts.listed(risks), tests=drafts.listed(tests))
    labels = Entry(tags=drafts.clean_tags(tags), scope=drafts.clean_scope(scope))
    seen = None if id else _Seen(store, snapshot.take(store.folder), reason)
    with store.write("capture") as write:
        from memloop.ops.filing import Filing

        record = _record(write, seen, store.index.get(id) if id else None, said, labels)
        goals = [drafts.draft(names.GOALS, item, tags, scope, (), "", None) for item in drafts.listed(open_items)]
        goals = Filing(write).file_all(goals)
    return write.result(*filter(None, [record]), *goals)


def capture_automatically(store: Store) -> None:
    """Keep one personal record of the work on top of the current commit."""
    from memloop.store.commit import locked

    # One at a time, or an older look at the tree could be written over a newer one.
    with locked(os.path.join(store.folder.local, "capture-lock")):
        taken = snapshot.take(store.folder)
        if taken.files and store.index.having("patch", [taken.digest]):
            return  # before the diff is built, which is the slow part
        seen = _Seen(store, taken, "")
        if not seen.entry and not _automatic(store, seen.commit):
            return
        with store.write("capture", undoable=False) as write:
            old = _automatic(store, seen.commit)
            if not seen.entry and old:  # the work was discarded
                write.replace(old, None)
            elif seen.entry and not store.index.having("patch", [seen.entry.patch]):
                _put(write, old, drafts.stamped(write, seen.entry.but(file=names.AUTO_CHANGES)), seen.patch)
        if old and not store.index.having("patch", [old.patch]):
            patches.remove(store.folder, old.patch)


class _Seen:
    """The working tree, read before the lock is taken since that can be slow."""

    def __init__(self, store: Store, taken: snapshot.Snapshot, reason: str) -> None:
        self.commit, self.patch, self.entry = taken.commit[:12], "", None
        if taken.files:
            self.patch = diff.of_snapshot(store.folder, taken)
            text = heuristics.describe(taken.files, self.patch, reason).text
            place = {"branch": store.folder.branch, "commit": self.commit, "patch": taken.digest}
            self.entry = Entry(kind="change", section=names.CHANGES_SECTION, text=text, **place)


def _record(write: Write, seen: _Seen | None, old: Entry | None, said: Change, labels: Entry) -> Entry | None:
    store, is_described = write.store, bool(said.reason or said.summary)
    if seen and seen.entry:
        old = next(iter(store.index.having("patch", [seen.entry.patch])), None) or _automatic(store, seen.commit)
    elif seen:  # committed already, but an automatic record may still wait for its reason
        old = _just_committed(store) if is_described else None
    base = seen.entry if seen and seen.entry else old
    if base is None:
        write.notes.append("Nothing to capture: the working tree is clean. Capture before you commit.")
        return None
    if base.kind != "change":
        raise MemloopError(f"{base.id} is not a change record; `memloop changes` lists those")
    if old and not old.is_personal and (_is_described(old) or not is_described):
        write.notes.append("The diff is unchanged, so it was not recorded twice.")
        return old.but(was_there=True)
    draft = base.but(text=_overridden(Change.parse(base.text), said).text, file=names.CHANGES, cold=False)
    entry = drafts.stamped(write, draft.but(tags=labels.tags, scope=labels.scope, history=[]))
    entry = write.with_event(entry, "described") if said.summary and not said.reason else entry
    return _put(write, old, entry, seen.patch if seen and seen.entry else patches.read(store.folder, base.patch))


def _put(write: Write, old: Entry | None, entry: Entry, patch: str | None) -> Entry:
    if old:
        entry.id = old.id
        write.replace(old, entry)
    else:
        write.add(entry)
    if patch is not None:
        patches.write(write.store.folder, entry.patch, patch, shared=write.store.shares_patch_of(entry))
    return entry


def _automatic(store: Store, commit: str) -> Entry | None:
    """This branch's automatic record of the work on top of a commit."""
    records = store.index.select("file = ? AND branch = ?", (names.AUTO_CHANGES, store.folder.branch))
    return next((record for record in records if record.commit == commit), None)


def _just_committed(store: Store) -> Entry | None:
    record = _automatic(store, git.commit_id(store.folder.project, "HEAD^")[:12])
    committed = git.files_in_head(store.folder.project) if record else []
    return record if record and set(Change.parse(record.text).files) & set(committed) else None


def _is_described(entry: Entry) -> bool:
    return bool(Change.parse(entry.text).reason or any(e["action"] == "described" for e in entry.history))


def _overridden(guess: Change, said: Change) -> Change:
    lists = {name: said.lists[name] or values for name, values in guess.lists.items()}
    return Change(said.type or guess.type, said.summary or guess.summary, said.reason or guess.reason, **lists)
