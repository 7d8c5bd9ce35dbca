from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.disk.sharing import Sharing
from memloop.ops.init import init
from memloop.store.store import Store

EXAMPLE = "init --schema research"


def add_arguments(parser: CommandParser) -> None:
    parser.option("--schema", "NAME", "software (the default), operations, research or writing")
    parser.switch("--here", "for this directory alone, as a package of a monorepo")
    parser.switch("--private", "keep everything out of git", default=None)
    parser.add_argument(
        "--shared", action="store_false", dest="private", default=None, help="end --private"
    )


def run(store: Store, given: Namespace) -> Output:
    made = init(store, schema=given.schema, private=given.private, here=given.here)
    where = f"{made['folder']} ({Sharing(made['sharing']).meaning})"
    if made["created"]:
        line = f"Created {', '.join(made['created'])} in {where}."
    else:
        line = f"The memory is already in {where}."
    return Output(made, "\n".join([line, *made["notes"]]))
