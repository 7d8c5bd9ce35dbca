from __future__ import annotations

import os
from argparse import Namespace
from typing import Any

from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import ProgressLine
from memloop.ops.import_from import import_from
from memloop.store.store import Store
from memloop.text import plain

EXAMPLE = "import .gitmem --dry-run"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "path", help="a memloop export, another tool's store, or a Markdown file or folder"
    )
    parser.switch("--dry-run", "only report what would happen")
    parser.switch("--replace", "make the memory equal to a memloop export")
    parser.option("--project", "NAME", "which project to take from a store that has several")
    parser.switch("--team", "put a user-wide store into the team's files")


def run(store: Store, given: Namespace) -> Output:
    path = os.path.join(store.folder.start, os.path.expanduser(given.path))
    if not os.path.exists(path) and os.path.exists(given.path):  # from here, and not from -C
        path = given.path
    how = options.picked(given, "dry_run", "replace", "project", "team")
    done = import_from(store, path, progress=ProgressLine(), **how)
    return Output(done, plain.visible(_report(done)))


def _report(done: dict[str, Any]) -> str:
    counts = [f"{done['added']:,} added"]
    counts += [
        f"{done[name]:,} {name}" for name in ("updated", "removed", "unchanged") if done[name]
    ]
    lines = [f"From {done['source']}: {', '.join(counts)}, {len(done['skipped'])} skipped."]
    lines += [f"  {count:>6,} to {name}" for name, count in done["by_file"].items()]
    lines += [f"  text to {name}" for name in done["files"]]
    lines += [f"  skipped {skipped['record']}: {skipped['why']}" for skipped in done["skipped"]]
    return "\n".join(lines + done["notes"])
