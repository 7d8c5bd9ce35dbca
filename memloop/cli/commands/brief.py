from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import table
from memloop.ops import brief
from memloop.recall.brief import compose
from memloop.store.store import Store
from memloop.text import plain

EXAMPLE = "brief --explain"


def add_arguments(parser: CommandParser) -> None:
    parser.option("--budget", "N", "its size in characters, 10,000 at most", type=int, default=None)
    parser.switch("--explain", "say why each entry is in or out")


def run(store: Store, given: Namespace) -> Output:
    if not given.explain:
        summary = brief.summary(compose(store, given.budget))
        return Output(summary, summary["text"])
    found = brief.explain(store, given.budget)
    rows = []
    for entry in found["entries"]:
        place = "in" if entry["included"] else "out"
        cells = [
            place,
            entry["id"],
            entry["section"],
            entry["why"],
            plain.shorten(entry["text"], 60),
        ]
        rows.append([plain.one_line(plain.visible(cell)) for cell in cells])
    used = f"{found['used']:,} of {found['budget']:,} characters used."
    return Output(found, f"{table(rows)}\n{used}".lstrip())
