from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.ops.merge import merge
from memloop.store.store import Store

EXAMPLE = "merge k3f9 p7wd --text '[db] migrations lock tables → run them at night'"


def add_arguments(parser: CommandParser) -> None:
    options.add_ids(parser)
    parser.option(
        "--text", "TEXT", "the condensed entry (default: their texts, joined)", default=None
    )
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    return written("Saved", merge(store, given.ids, given.text))
