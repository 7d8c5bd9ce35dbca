from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, listed
from memloop.cli.parser import CommandParser
from memloop.ops.related import related
from memloop.store.store import Store

EXAMPLE = "related k3f9"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)
    options.add_limit(parser, 10)


def run(store: Store, given: Namespace) -> Output:
    return listed(related(store, given.id, limit=given.limit), "Nothing is related.")
