"""What a command is made of: a function, the arguments that it takes, and its output."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Sequence

from memloop.cli.terminal import paint
from memloop.records import Any, Record
from memloop.results import Result, Results
from memloop.store.store import Store
from memloop.wording import report


class Output(Record):
    data: object  # for --json
    text: str
    notes: Sequence[str] = ()  # for stderr with --json; `text` has them already
    failure: str = ""  # why to exit with 1


class Argument(Record):
    name: str
    options: dict[str, Any]  # for argparse


class Command(Record):
    """Its function imports its operation as it runs, so that no command pays for the others."""

    example: str  # which starts with its name
    run: Callable[[Store, Namespace], Output]
    arguments: tuple[Argument, ...]
    takes_any_words: bool  # even those that look like options, such as `--force`

    @property
    def summary(self) -> str:
        return self.run.__doc__ or ""


class UsageError(Exception):
    """A mistake in the arguments that argparse cannot see by itself."""


COMMANDS: dict[str, Command] = {}


def command(
    example: str, *arguments: Argument, takes_any_words: bool = False
) -> Callable[[Callable[[Store, Namespace], Output]], None]:
    def register(run: Callable[[Store, Namespace], Output]) -> None:
        COMMANDS[example.split()[0]] = Command(example, run, arguments, takes_any_words)

    return register


def argument(name: str, help: str, **options: Any) -> Argument:
    return Argument(name, {"help": help, **options})


def option(flag: str, metavar: str, help: str, **options: Any) -> Argument:
    return argument(flag, help, **{"metavar": metavar, "default": "", **options})


def repeated(flag: str, metavar: str, help: str, dest: str) -> Argument:
    return option(flag, metavar, f"{help} (repeatable)", action="append", default=[], dest=dest)


def switch(flag: str, help: str, **options: Any) -> Argument:
    return argument(flag, help, action="store_true", **options)


def limit(default: int | None) -> Argument:
    help = f"at most this many (default: {default or 'all'})"
    return option("--limit", "N", help, type=int, default=default)


ID = argument("id", "an entry's id, or the start of it")
IDS = argument("ids", "entries' ids", nargs="+", metavar="id")
WRITER = option("--author", "NAME", "who is writing (default: git's user.name)")
LABELS = (
    repeated("--tag", "TAG", "a label to filter by", "tags"),
    option("--scope", "SCOPE", "where it applies, such as team/core"),
)


def written(verb: str, results: Result | Results) -> Output:
    return Output(results, report.receipt(verb, results, paint), results.notes)


def listed(results: Results, nothing: str) -> Output:
    return Output(results, report.listing(results, nothing, paint))


def as_text(text: str) -> Output:
    return Output({"text": text}, text)


def picked(given: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in names}
