from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.store.store import Store
from memloop.viewer import page

EXAMPLE = "view --no-open"


def add_arguments(parser: CommandParser) -> None:
    parser.option("--output", "PATH", "where to write it (default: in .local/, as it is personal)")
    parser.switch("--history", "with --output, include your past sessions")
    parser.switch("--no-open", "write it without opening a browser")


def run(store: Store, given: Namespace) -> Output:
    output = os.path.join(store.folder.start, given.output) if given.output else ""
    path = page.write(store, output, history=given.history)
    if not given.no_open and not given.json:
        page.open_in_browser(path)
    return Output({"path": path}, f"Wrote {path}")
