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
    parser.switch("--no-open", "write it without opening a browser")


def run(store: Store, given: Namespace) -> Output:
    path = page.write(store, os.path.join(store.folder.start, given.output) if given.output else "")
    if not given.no_open and not given.json:
        page.open_in_browser(path)
    return Output({"path": path}, f"Wrote {path}")
