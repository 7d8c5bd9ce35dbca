from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint
from memloop.ops.conflicts import conflicts
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "conflicts"


def add_arguments(parser: CommandParser) -> None:
    """It takes none of its own."""


def run(store: Store, given: Namespace) -> Output:
    found = conflicts(store)
    text = report.listing(found, "No conflicts.", paint)
    if found:
        text += (
            "\nSupersede or retract the wrong one; `memloop confirm ID ID` says that both stand."
        )
    return Output(found, text)
