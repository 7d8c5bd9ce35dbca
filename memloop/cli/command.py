"""How a command is declared, and what it gives back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Sequence
    from typing import Any

    from memloop.store.store import Store

    Argument = tuple[tuple[str, ...], dict[str, Any]]
    Handler = Callable[[Store, Namespace], "Output"]

GROUPS = {
    "writing": "save checkpoint done compress archive merge retract move purge undo",
    "reading": "recall list show brief trace related tags bundle",
    "reviewing": "conflicts stale confirm",
    "changes": "capture changes",
    "upkeep": "init status doctor config export import",
    "connecting": "setup serve view",
}
_DECLARED: dict[str, Command] = {}


class Output:
    """`data` is for --json, with which `notes` go to stderr; otherwise `text` has them already."""

    def __init__(self, data: object, text: str, notes: Sequence[str] = (), failure: str = "") -> None:
        self.data, self.text, self.notes, self.failure = data, text, notes, failure


class Command:
    def __init__(self, handler: Handler, example: str, arguments: tuple[Argument, ...]) -> None:
        self.handler, self.example, self.arguments = handler, example, arguments
        self.summary = handler.__doc__ or ""


def command(example: str, *arguments: Argument) -> Callable[[Handler], Handler]:
    """Declare the command that the example starts with. The handler's docstring is its help."""

    def declare(handler: Handler) -> Handler:
        _DECLARED[example.split()[0]] = Command(handler, f"memloop {example}", arguments)
        return handler

    return declare


def argument(name: str, help: str, **options: Any) -> Argument:
    return (name,), {"help": help, **options}


def option(name: str, metavar: str, help: str, **options: Any) -> Argument:
    return argument(name, help, metavar=metavar, **{"default": "", **options})


def repeated(name: str, metavar: str, help: str, dest: str) -> Argument:
    return argument(name, f"{help} (repeatable)", metavar=metavar, action="append", default=[], dest=dest)


def flag(name: str, help: str, **options: Any) -> Argument:
    return argument(name, help, action="store_true", **options)


def picked(given: Namespace, names: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in names.split()}


def find(name: str) -> Command | None:
    for module, names in GROUPS.items():
        if name in names.split():
            __import__(f"memloop.cli.{module}")
    return _DECLARED.get(name)
