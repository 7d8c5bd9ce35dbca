from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint
from memloop.ops.trace import trace
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "trace k3f9"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)


def run(store: Store, given: Namespace) -> Output:
    chain = trace(store, given.id)
    return Output(chain, report.chain(chain, paint))
