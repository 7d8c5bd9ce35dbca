from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint
from memloop.ops.changes import patch
from memloop.ops.show import show
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "show k3f9"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)
    parser.switch("--patch", "a change's diff")
    parser.option("--file", "PART", "only the diff of files whose path contains this")


def run(store: Store, given: Namespace) -> Output:
    found = show(store, given.id)
    if not (given.patch or given.file):
        return Output(found, report.whole(found, paint))
    diff = patch(store, found.entry.id, given.file)
    return Output({**found.to_json(), "patch": diff}, report.patch(diff))
