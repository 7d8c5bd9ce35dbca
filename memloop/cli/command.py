"""What every command is made of: its arguments, and the output that it gives back."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from memloop.cli.terminal import paint
from memloop.records import TYPE_CHECKING, Record
from memloop.results import Result, Results
from memloop.wording import report

if TYPE_CHECKING:
    from typing import Any

    from memloop.store.store import Store

FILTERS = ("section", "status", "tags", "scope", "author", "since", "before")


class Command:
    """A subclass is named for its command, and is in the module of its group.

    It imports its operation as it runs, so that it does not load those of the whole group.
    """

    example: str
    takes_any_words = False  # even those that look like options, such as `--force`
    needs_words = False

    def add_arguments(self, parser: Parser) -> None:
        """Declare the arguments that it has beside those of every command."""

    def run(self, store: Store, given: argparse.Namespace) -> Output:
        raise NotImplementedError


class Output(Record):
    data: object  # for --json
    text: str
    notes: Sequence[str] = ()  # for stderr with --json; `text` has them already
    failure: str = ""  # why to exit with 1


def written(verb: str, results: Result | Results) -> Output:
    return Output(results, report.receipt(verb, results, paint), results.notes)


def listed(results: Results, nothing: str) -> Output:
    return Output(results, report.listing(results, nothing, paint))


def as_text(text: str) -> Output:
    return Output({"text": text}, text)


def picked(given: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in names}


class Parser(argparse.ArgumentParser):
    """A parser with short ways to declare the options that several commands take."""

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=_formatter, allow_abbrev=False, add_help=False, **options)
        self.flags: set[str] = set()

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        action = super().add_argument(*names, **options)
        self.flags.update(action.option_strings)
        return action

    def option(self, flag: str, metavar: str, help: str, **options: Any) -> None:
        options.setdefault("default", "")
        self.add_argument(flag, metavar=metavar, help=help, **options)

    def repeated(self, flag: str, metavar: str, help: str, dest: str) -> None:
        self.option(flag, metavar, f"{help} (repeatable)", action="append", default=[], dest=dest)

    def switch(self, flag: str, help: str, **options: Any) -> None:
        self.add_argument(flag, action="store_true", help=help, **options)

    def shared(self, flag: str, metavar: str, help: str, **options: Any) -> None:
        """Add an option that may also come before the command, where its default is."""
        self.option(flag, metavar, help, default=argparse.SUPPRESS, **options)

    def add_common_options(self) -> None:
        self.switch("--json", "print JSON", default=argparse.SUPPRESS)
        self.switch("--user", "use your own memory, for every project", default=argparse.SUPPRESS)
        self.shared("-C", "DIR", "run as if started in DIR", dest="directory")
        self.shared("--as", "PRINCIPAL", "apply this name's grants", dest="principal")

    def add_id(self) -> None:
        self.add_argument("id", help="an entry's id, or the start of it")

    def add_ids(self) -> None:
        self.add_argument("ids", nargs="+", metavar="id", help="entries' ids")

    def add_writer(self) -> None:
        self.shared("--author", "NAME", "who is writing (default: git's user.name)")

    def add_labels(self) -> None:
        self.repeated("--tag", "TAG", "a label to filter by", "tags")
        self.option("--scope", "SCOPE", "where it applies, such as team/core")

    def add_limit(self, default: int | None) -> None:
        help = f"at most this many (default: {default or 'all'})"
        self.option("--limit", "N", help, type=int, default=default)

    def add_author_filter(self) -> None:
        self.shared("--author", "NAME", "only authors whose name contains this")

    def add_label_filters(self) -> None:
        self.repeated("--tag", "TAG", "only entries with this tag", "tags")
        self.option("--scope", "SCOPE", "only entries in this scope or below it")

    def add_filters(self) -> None:
        statuses = "live, contested, archived, superseded, retracted, expired or all"
        self.option("--section", "SECTION", "only this section")
        self.option("--status", "STATUS", statuses)
        self.add_label_filters()
        self.add_author_filter()
        self.option("--since", "DATE", "only from this date on: YYYY-MM-DD, or a span such as 7d")
        self.option("--before", "DATE", "only before this date")


def _formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.RawDescriptionHelpFormatter(prog, width=100)
