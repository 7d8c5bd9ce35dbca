"""The commands that change, retire or erase entries."""

from __future__ import annotations

from argparse import Namespace

from memloop.cli.command import (
    ID,
    IDS,
    WRITER,
    Output,
    argument,
    command,
    option,
    switch,
    written,
)
from memloop.cli.terminal import standard_input
from memloop.store.size import over_limits
from memloop.store.store import Store
from memloop.wording import report


@command(
    "edit k3f9 'scanners send a trailing CR, which must be stripped'",
    ID,
    argument("text", "its new wording, or - for standard input", nargs="+"),
    WRITER,
)
def run_edit(store: Store, given: Namespace) -> Output:
    """Reword an entry, keeping its id and author."""
    from memloop.ops.amending import edit

    text = standard_input() if given.text == ["-"] else " ".join(given.text)
    return written("Edited", edit(store, given.id, text))


@command("pin k3f9", IDS, WRITER)
def run_pin(store: Store, given: Namespace) -> Output:
    """Keep entries in every brief."""
    from memloop.ops.amending import pin

    return written("Pinned", pin(store, given.ids))


@command("unpin k3f9", IDS, WRITER)
def run_unpin(store: Store, given: Namespace) -> Output:
    """Let pinned entries take their turn again."""
    from memloop.ops.amending import unpin

    return written("Unpinned", unpin(store, given.ids))


@command(
    "compress --dry-run",
    switch("--dry-run", "only show what would move"),
    switch("--fit", "also archive the least useful, until MEMORY.md is under its limit"),
    WRITER,
)
def run_compress(store: Store, given: Namespace) -> Output:
    """Move what is past its limit to the archive."""
    from memloop.ops.compress import compress

    moved = compress(store, dry_run=given.dry_run, fit=given.fit)
    if not moved and not over_limits(store):
        moved.notes.insert(0, "Nothing is past its limit.")
    return written("Would archive" if given.dry_run else "Archived", moved)


@command("archive k3f9 p7wd", IDS, WRITER)
def run_archive(store: Store, given: Namespace) -> Output:
    """Move entries to the archive."""
    from memloop.ops.retiring import archive

    return written("Archived", archive(store, given.ids))


@command(
    "merge k3f9 p7wd --text '[db] migrations lock tables → run them at night'",
    IDS,
    option("--text", "TEXT", "the condensed entry (default: their texts, joined)", default=None),
    WRITER,
)
def run_merge(store: Store, given: Namespace) -> Output:
    """Condense entries into one that points to them."""
    from memloop.ops.retiring import merge

    return written("Saved", merge(store, given.ids, given.text))


@command(
    "retract k3f9 'the bounce came from a typo'",
    ID,
    argument("reason", "why it is wrong", nargs="+"),
    WRITER,
)
def run_retract(store: Store, given: Namespace) -> Output:
    """Withdraw an entry that is wrong."""
    from memloop.ops.retiring import retract

    return written("Retracted", retract(store, given.id, " ".join(given.reason)))


@command(
    "move k3f9 --section Gotchas",
    ID,
    option("--section", "SECTION", "the new section"),
    option("--to", "READERS", "team, personal (you, here) or user (you, everywhere)"),
    option("--scope", "SCOPE", "the new scope; '' for none", default=None),
    WRITER,
)
def run_move(store: Store, given: Namespace) -> Output:
    """Change an entry's section, scope or readers, or restore it from the archive."""
    from memloop.ops.move import move

    moved = move(store, given.id, section=given.section, scope=given.scope, to=given.to)
    return written("Placed", moved)


@command("purge k3f9", ID)
def run_purge(store: Store, given: Namespace) -> Output:
    """Erase an entry from every file, index and journal."""
    from memloop.ops.purge import purge

    purged = purge(store, given.id)
    return Output(purged, "\n".join([f"Purged {purged.entry.id}.", *purged.notes]), purged.notes)


@command("undo")
def run_undo(store: Store, given: Namespace) -> Output:
    """Take back the last write."""
    from memloop.ops.undo import undo

    undone = undo(store)
    return Output(undone, report.undone(**undone))
