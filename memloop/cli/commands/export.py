from __future__ import annotations

import json
import os
from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.disk import fs
from memloop.ops.export import export
from memloop.store.store import Store
from memloop.text import plain

EXAMPLE = "export backup.json"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "path", nargs="?", default="-", help="the file to write (default: standard output)"
    )


def run(store: Store, given: Namespace) -> Output:
    data = export(store)
    text = json.dumps(data, ensure_ascii=False, indent=1)
    if given.path == "-":
        return Output(data, text)
    path = os.path.realpath(os.path.join(store.folder.start, given.path))
    fs.replace(path, text.encode("utf-8", "replace") + b"\n")
    count = len(data["entries"])
    message = f"Exported {plain.count(count, 'entry')}, personal ones too, to {path}."
    return Output({"path": path, "entries": count}, message)
