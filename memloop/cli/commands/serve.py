from __future__ import annotations

import sys
from argparse import Namespace

from memloop import libraries
from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.store.store import Store

EXAMPLE = "serve -C ~/src/shop --author assistant"


def add_arguments(parser: CommandParser) -> None:
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    libraries.require("mcp")
    from memloop.mcp_server.server import build  # an optional extra

    build(given.directory, given.author, given.principal).run("stdio")
    sys.exit(0)  # stdout belongs to the protocol, so nothing more is printed
