from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import standard_input
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.format.batch import MAX_CHARS
from memloop.ops.save import save, save_batch
from memloop.store.store import Store

EXAMPLE = "save Decisions 'chose SQLite over Redis for the queue | reason: one less service'"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "section",
        nargs="?",
        help="a section, or - for a batch of `## Section` and entries on standard input",
    )
    parser.add_argument("text", nargs="*", help="the entry, or - to read it from standard input")
    parser.option("--file", "PATH", "read the batch from a file")
    parser.repeated("--supersedes", "ID", "the entry that this one corrects", "supersedes")
    parser.option("--reason", "TEXT", "why that entry is superseded")
    parser.repeated("--from", "ID", "an entry that this one derives from", "sources")
    parser.repeated("--anchor", "PATH[#SYMBOL]", "code that it depends on", "anchors")
    parser.option("--expires", "DATE", "its last day: YYYY-MM-DD, or a span such as 30d")
    parser.option("--confidence", "N", "from 0 to 1, or low, medium or high")
    parser.switch("--no-secret", "it only looks as if it holds a secret, so do not redact it")
    options.add_labels(parser)
    options.add_writer(parser)
    parser.set_defaults(usage_error=parser.error)


def run(store: Store, given: Namespace) -> Output:
    for_all = options.picked(given, "tags", "scope", "expires", "confidence")
    for_one = options.picked(given, "supersedes", "reason", "sources", "anchors", "no_secret")
    if given.section is None and not given.file:
        given.usage_error("the following arguments are required: section")
    if given.section not in ("-", None):
        if given.file:
            raise MemloopError(
                "--file is for a batch, which names its own sections; leave that out"
            )
        text = standard_input() if given.text == ["-"] else " ".join(given.text)
        return written("Saved", save(store, given.section, text, **for_all, **for_one))
    if given.text or any(for_one.values()):
        raise MemloopError(
            "in a batch, put an entry's options after it: `- text <!-- supersedes:ID -->`"
        )
    batch = _read(store, given.file) if given.file else standard_input()
    return written("Saved", save_batch(store, batch, **for_all))


def _read(store: Store, name: str) -> str:
    path = os.path.join(store.folder.start, os.path.expanduser(name))
    if not os.path.exists(path):
        raise MemloopError(f"{name} does not exist; check the path")
    return fs.read_text(path, MAX_CHARS)
