from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.compress import compress
from memloop.store.size import over_limits
from memloop.store.store import Store

EXAMPLE = "compress --dry-run"


def add_arguments(parser: CommandParser) -> None:
    parser.switch("--dry-run", "only show what would move")
    parser.switch("--fit", "also archive the least useful, until MEMORY.md is under its limit")
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    moved = compress(store, dry_run=given.dry_run, fit=given.fit)
    if not moved and not over_limits(store):
        moved.notes.insert(0, "Nothing is past its limit.")
    return written("Would archive" if given.dry_run else "Archived", moved)
