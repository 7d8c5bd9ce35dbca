from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.move import move
from memloop.store.store import Store

EXAMPLE = "move k3f9 --section Gotchas"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)
    parser.option("--section", "SECTION", "the new section; a team section shares a personal entry")
    parser.option("--scope", "SCOPE", "the new scope; '' for none", default=None)
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    return written("Placed", move(store, given.id, section=given.section, scope=given.scope))
