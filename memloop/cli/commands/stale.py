from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint
from memloop.ops.stale import stale
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording import report

EXAMPLE = "stale --check"


def add_arguments(parser: CommandParser) -> None:
    parser.switch("--check", "exit 1 if there are any, for CI")
    parser.switch("--diff", "show what changed in the code")


def run(store: Store, given: Namespace) -> Output:
    found = stale(store, diff=given.diff)
    text = report.listing(found, "Nothing is stale.", paint)
    if not found:
        return Output(found, text, found.notes)
    count = plain.count(len(found), "stale entry")
    advice = f"{count}; supersede, retract or `memloop confirm` each"
    if given.check:
        return Output(found, text, found.notes, failure=advice)
    return Output(found, f"{text}\n{advice}.", found.notes)
