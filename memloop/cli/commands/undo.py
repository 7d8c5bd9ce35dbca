from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.ops.undo import undo
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "undo"


def add_arguments(parser: CommandParser) -> None:
    """It takes none of its own."""


def run(store: Store, given: Namespace) -> Output:
    undone = undo(store)
    return Output(undone, report.undone(**undone))
