from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.ops.list import tags
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "tags"


def add_arguments(parser: CommandParser) -> None:
    """It takes none of its own."""


def run(store: Store, given: Namespace) -> Output:
    counts = tags(store)
    return Output(counts, report.tags(counts))
