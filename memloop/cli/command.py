"""What a command is made of: a function, the arguments that it takes, and its output."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Sequence

from memloop.base import Any, Record
from memloop.cli.arguments import Argument
from memloop.cli.terminal import paint
from memloop.model import Result, Results
from memloop.store import Store
from memloop.wording import report


class Output(Record):
    data: object  # for --json
    text: str
    notes: Sequence[str] = ()  # for stderr with --json; `text` has them already
    failure: str = ""  # why to exit with 1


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


def written(verb: str, results: Result | Results) -> Output:
    return Output(results, report.receipt(verb, results, paint), results.notes)


def picked(given: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in names}
