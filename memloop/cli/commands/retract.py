from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.retract import retract
from memloop.store.store import Store

EXAMPLE = "retract k3f9 'the bounce came from a typo'"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)
    parser.add_argument("reason", nargs="+", help="why it is wrong")
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    return written("Retracted", retract(store, given.id, " ".join(given.reason)))
