from __future__ import annotations

from argparse import Namespace
from typing import Any

from memloop.cli import options
from memloop.cli.output import Output, written
from memloop.cli.parser import CommandParser
from memloop.model.change import TYPES
from memloop.model.entry import Kind
from memloop.ops.capture import capture
from memloop.records import replace
from memloop.store.store import Store

EXAMPLE = "capture 'kiosk logins expired early' --type fix --test 'npm test -- login'"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("reason", nargs="*", help="why the code changed")
    parser.option("--summary", "TEXT", "what changed, in one line")
    parser.option("--type", "TYPE", ", ".join(TYPES))
    parser.repeated("--risk", "TEXT", "what could break", "risks")
    parser.repeated("--test", "TEXT", "a test that was run", "tests")
    parser.repeated("--open", "TEXT", "something unresolved, kept as a goal", "open_items")
    parser.option("--id", "ID", "describe this automatic record instead of the working tree")
    options.add_labels(parser)
    options.add_writer(parser)


def run(store: Store, given: Namespace) -> Output:
    names = ("summary", "type", "risks", "tests", "tags", "scope", "open_items", "id")
    results = capture(store, " ".join(given.reason), **options.picked(given, *names))
    # The JSON is always one object: the record, with the goals that --open added inside it.
    data: dict[str, Any] = {}
    for result in results:
        if result.entry.kind is Kind.CHANGE:
            data.update(result.to_json())
        else:
            data.setdefault("goals", []).append(result)
    return replace(written("Recorded", results), data=data)
