"""Declare a command's arguments, and those that several commands share."""

from __future__ import annotations

from memloop.base import Any, Record


class Argument(Record):
    name: str
    options: dict[str, Any]  # for argparse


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
