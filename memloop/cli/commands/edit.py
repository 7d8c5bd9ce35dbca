from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import standard_input
from memloop.ops.edit import edit
from memloop.store.store import Store

EXAMPLE = "edit k3f9 'scanners send a trailing CR, which must be stripped'"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)
    parser.add_argument("text", nargs="+", help="its new wording, or - for standard input")
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    text = standard_input() if given.text == ["-"] else " ".join(given.text)
    return written("Edited", edit(store, given.id, text))
