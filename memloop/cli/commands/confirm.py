from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.confirm import confirm
from memloop.store.store import Store

EXAMPLE = "confirm k3f9"


def add_arguments(parser: CommandParser) -> None:
    options.add_ids(parser)
    parser.switch("--no-secret", "record only that they hold no secret, whatever they look like")
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    return written("Confirmed", confirm(store, given.ids, no_secret=given.no_secret))
