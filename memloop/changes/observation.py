"""One look at the working tree, as a change record and its diff."""

from __future__ import annotations

from memloop.changes import diff, heuristics
from memloop.changes.snapshot import COMMIT_DIGITS, Snapshot
from memloop.disk.folder import Folder
from memloop.model.entry import Entry, Kind
from memloop.model.sections import FIXED_NAMES, Role
from memloop.records import Record


class Observation(Record):
    record: Entry
    diff: str


def observe(folder: Folder, snapshot: Snapshot, reason: str = "") -> Observation | None:
    """None if the tree is clean."""
    if not snapshot.files:
        return None
    patch = diff.of_snapshot(folder, snapshot)
    record = Entry(
        kind=Kind.CHANGE,
        section=FIXED_NAMES[Role.CHANGES],
        text=heuristics.describe(snapshot.files, patch, reason).text,
        branch=folder.branch,
        commit=snapshot.commit[:COMMIT_DIGITS],
        patch=snapshot.digest,
    )
    return Observation(record, patch)
