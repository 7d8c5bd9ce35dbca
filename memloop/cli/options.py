"""The arguments that several commands take."""

from __future__ import annotations

from argparse import Namespace

from memloop.cli.parser import Parser
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

FILTERS = ("section", "status", "tags", "scope", "author", "since", "before")


def add_id(parser: Parser) -> None:
    parser.add_argument("id", help="an entry's id, or the start of it")


def add_ids(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", metavar="id", help="entries' ids")


def add_writer(parser: Parser) -> None:
    parser.shared("--author", "NAME", "who is writing (default: git's user.name)")


def add_labels(parser: Parser) -> None:
    parser.repeated("--tag", "TAG", "a label to filter by", "tags")
    parser.option("--scope", "SCOPE", "where it applies, such as team/core")


def add_limit(parser: Parser, default: int | None) -> None:
    help = f"at most this many (default: {default or 'all'})"
    parser.option("--limit", "N", help, type=int, default=default)


def add_author_filter(parser: Parser) -> None:
    parser.shared("--author", "NAME", "only authors whose name contains this")


def add_label_filters(parser: Parser) -> None:
    parser.repeated("--tag", "TAG", "only entries with this tag", "tags")
    parser.option("--scope", "SCOPE", "only entries in this scope or below it")


def add_filters(parser: Parser) -> None:
    statuses = "live, contested, archived, superseded, retracted, expired or all"
    parser.option("--section", "SECTION", "only this section")
    parser.option("--status", "STATUS", statuses)
    add_label_filters(parser)
    add_author_filter(parser)
    parser.option("--since", "DATE", "only from this date on: YYYY-MM-DD, or a span such as 7d")
    parser.option("--before", "DATE", "only before this date")


def picked(given: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in names}
