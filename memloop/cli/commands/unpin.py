from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.pin import unpin
from memloop.store.store import Store

EXAMPLE = "unpin k3f9"


def add_arguments(parser: CommandParser) -> None:
    options.add_ids(parser)
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    return written("Unpinned", unpin(store, given.ids))
