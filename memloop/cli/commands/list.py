from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, listed
from memloop.cli.parser import CommandParser
from memloop.ops.list import list_entries
from memloop.store.store import Store

EXAMPLE = "list --section Gotchas"


def add_arguments(parser: CommandParser) -> None:
    options.add_limit(parser, None)
    options.add_filters(parser)


def run(store: Store, given: Namespace) -> Output:
    found = list_entries(store, limit=given.limit, **options.picked(given, *options.FILTERS))
    if given.json:  # wording every row of a large memory would be most of the time
        return Output(found, "")
    return listed(found, "No entries.")
