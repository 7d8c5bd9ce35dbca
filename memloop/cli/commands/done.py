from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.done import done
from memloop.store.store import Store

EXAMPLE = "done k3f9 'shipped behind a flag'"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)
    parser.add_argument("outcome", nargs="*", help="how it ended")
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    return written("Saved", done(store, given.id, " ".join(given.outcome)))
