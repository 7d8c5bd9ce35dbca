from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import ProgressLine, paint
from memloop.history import wording
from memloop.ops.history import beside_entries
from memloop.ops.recall import recall
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "recall late fees --section Decisions"


def add_arguments(parser: CommandParser) -> None:
    parser.takes_any_words = parser.needs_words = True
    parser.add_argument("words", nargs="*", help='what to look for; "quotes" make a phrase')
    parser.switch("--all", "like grep: every word as a substring, newest first", dest="substring")
    parser.switch("--semantic", "also rank by meaning (the first use downloads a model)")
    options.add_limit(parser, 10)
    options.add_filters(parser)


def run(store: Store, given: Namespace) -> Output:
    query = " ".join(given.words)
    filters = options.picked(given, *options.FILTERS)
    how = options.picked(given, "limit", "substring", "semantic")
    found = recall(store, query, progress=ProgressLine(), **how, **filters)
    text = report.matches(found, query, paint)
    if not found and any(filters.values()):
        text += " Filters were applied."
    if not given.json and not any(filters.values()):  # sessions have none of these to filter by
        text = wording.under_entries(text, beside_entries(store, query), paint)
    return Output(found, text)
