from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, as_text
from memloop.cli.parser import CommandParser
from memloop.ops.bundle import bundle
from memloop.store.store import Store

EXAMPLE = "bundle --tag billing"


def add_arguments(parser: CommandParser) -> None:
    options.add_label_filters(parser)
    parser.option(
        "--budget", "N", "its size in characters (default: 6,000)", type=int, default=6000
    )


def run(store: Store, given: Namespace) -> Output:
    return as_text(bundle(store, tags=given.tags, scope=given.scope, budget=given.budget))
