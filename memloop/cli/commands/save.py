from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import standard_input
from memloop.errors import MemloopError
from memloop.ops.save import save, save_batch
from memloop.store.store import Store

EXAMPLE = "save Decisions 'chose SQLite over Redis for the queue | reason: one less service'"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "section", help="a section, or - for a batch of `## Section` and entries on standard input"
    )
    parser.add_argument("text", nargs="*", help="the entry, or - to read it from standard input")
    parser.repeated("--supersedes", "ID", "the entry that this one corrects", "supersedes")
    parser.option("--reason", "TEXT", "why that entry is superseded")
    parser.repeated("--from", "ID", "an entry that this one derives from", "sources")
    parser.repeated("--anchor", "PATH[#SYMBOL]", "code that it depends on", "anchors")
    parser.option("--expires", "DATE", "its last day: YYYY-MM-DD, or a span such as 30d")
    parser.option("--confidence", "N", "from 0 to 1, or low, medium or high")
    parser.switch("--no-secret", "it only looks as if it holds a secret, so do not redact it")
    options.add_labels(parser)
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    for_all = options.picked(given, "tags", "scope", "expires", "confidence")
    for_one = options.picked(given, "supersedes", "reason", "sources", "anchors", "no_secret")
    if given.section != "-":
        text = standard_input() if given.text == ["-"] else " ".join(given.text)
        return written("Saved", save(store, given.section, text, **for_all, **for_one))
    if given.text or any(for_one.values()):
        raise MemloopError(
            "in a batch, put an entry's options after it: `- text <!-- supersedes:ID -->`"
        )
    return written("Saved", save_batch(store, standard_input(), **for_all))
