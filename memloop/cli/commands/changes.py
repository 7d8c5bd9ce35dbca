from __future__ import annotations

from argparse import Namespace

from memloop.cli import options
from memloop.cli.output import Output, as_text, listed
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint
from memloop.model.change import TYPES
from memloop.ops.changes import changes
from memloop.ops.pull_request import pull_request
from memloop.ops.show import show
from memloop.store.store import Store
from memloop.wording import report

EXAMPLE = "changes --file auth --type fix"


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        help="`pr [BRANCH]` for a pull-request summary, `show ID`, or words to search for",
    )
    parser.option("--file", "PART", "only changes to a path that contains this")
    parser.option("--type", "TYPE", ", ".join(TYPES))
    parser.option("--branch", "NAME", "only this branch")
    options.add_author_filter(parser)
    parser.option("--status", "STATUS", "archived, or all (default: the current ones)")
    options.add_limit(parser, 20)


def run(store: Store, given: Namespace) -> Output:
    verb, *rest = given.words or [""]
    if verb == "pr" and len(rest) <= 1:
        return as_text(pull_request(store, rest[0] if rest else given.branch))
    if verb == "show" and len(rest) == 1:
        record = show(store, rest[0])
        return Output(record, report.whole(record, paint))
    query = " ".join(rest if verb in ("search", "list") else given.words)
    filters = options.picked(given, "file", "type", "branch", "author", "status", "limit")
    return listed(changes(store, query, **filters), "No changes match.")
