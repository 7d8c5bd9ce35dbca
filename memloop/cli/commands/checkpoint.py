from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import standard_input
from memloop.ops.save import checkpoint
from memloop.store.store import Store

EXAMPLE = "checkpoint 'root cause: scanner misses' 'It sends a trailing CR; stripped in scan.ts.'"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("title", help="one line")
    parser.add_argument(
        "body", nargs="?", default="", help="the details, or - to read them from standard input"
    )
    options.add_labels(parser)
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    body = standard_input() if given.body == "-" else given.body
    saved = checkpoint(store, given.title, body, tags=given.tags, scope=given.scope)
    return written("Saved", saved)
