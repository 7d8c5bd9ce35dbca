from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.ops.purge import purge
from memloop.store.store import Store

EXAMPLE = "purge k3f9"


def add_arguments(parser: CommandParser) -> None:
    options.add_id(parser)


def run(store: Store, given: Namespace) -> Output:
    purged = purge(store, given.id)
    return Output(purged, "\n".join([f"Purged {purged.entry.id}.", *purged.notes]), purged.notes)
