from __future__ import annotations

import os
from argparse import Namespace
from typing import Any

from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import ProgressLine
from memloop.errors import MemloopError
from memloop.ops.import_from import import_found, import_from
from memloop.store.store import Store
from memloop.text import plain

EXAMPLE = "import .gitmem --dry-run"
_MOST_NAMED = 100


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        help="an export, another tool's store, Markdown or a transcript; by default, all it finds",
    )
    parser.switch("--dry-run", "only report what would happen")
    parser.switch("--replace", "make the memory equal to a memloop export")
    parser.option("--project", "NAME", "which project to take from a store that has several")
    parser.switch("--team", "put a user-wide store into the team's files")


def run(store: Store, given: Namespace) -> Output:
    if given.path is None:
        if given.replace or given.project:
            raise MemloopError("--replace and --project need a path; give one")
        done = import_found(store, dry_run=given.dry_run, team=given.team, progress=ProgressLine())
        return Output(done, plain.visible(_report_of_all(done, given.dry_run)))
    path = os.path.join(store.folder.start, os.path.expanduser(given.path))
    if not os.path.exists(path) and os.path.exists(given.path):  # from here, and not from -C
        path = given.path
    how = options.picked(given, "dry_run", "replace", "project", "team")
    done = import_from(store, path, progress=ProgressLine(), **how)
    return Output(done, plain.visible(_report(done)))


def _report_of_all(done: dict[str, Any], dry_run: bool) -> str:
    reports = []
    if done["sessions"]:
        went = "would go" if dry_run else "went"
        sessions = plain.count(done["sessions"], "past session")
        reports.append(f"{sessions} {went} to history, which is yours alone.")
    for each in done["imports"]:
        reports.append(f"{each['what']} ({each['path']})\n{each.get('error') or _report(each)}")
    return "\n\n".join(reports) or "Found no past sessions and no other tool's notes; give a path."


def _report(done: dict[str, Any]) -> str:
    counts = [f"{done['added']:,} added"]
    counts += [
        f"{done[name]:,} {name}" for name in ("updated", "removed", "unchanged") if done[name]
    ]
    lines = [f"From {done['source']}: {', '.join(counts)}, {len(done['skipped'])} skipped."]
    lines += [f"  {count:>6,} to {name}" for name, count in done["by_file"].items()]
    lines += [f"  text to {name}" for name in done["files"]]
    lines += [f"  skipped {s['record']}: {s['why']}" for s in done["skipped"][:_MOST_NAMED]]
    if more := len(done["skipped"][_MOST_NAMED:]):
        lines.append(f"  and {more:,} more, which --json names")
    return "\n".join(lines + done["notes"])
