from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint, table
from memloop.disk.sharing import Sharing
from memloop.model import files
from memloop.ops.status import status
from memloop.store.store import Store
from memloop.text import plain

EXAMPLE = "status"


def add_arguments(parser: CommandParser) -> None:
    """It takes none of its own."""


def run(store: Store, given: Namespace) -> Output:
    found = status(store)
    rows = [*_memory_rows(found), *_size_rows(found)]
    if found["last_session"]:
        rows += _session_rows(found["last_session"])
    warnings = [paint("notice", plain.visible(warning)) for warning in found["warnings"]]
    return Output(found, "\n".join([plain.visible(table(rows)), *warnings]))


def _memory_rows(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "Folder", f"{found['folder']} ({Sharing(found['sharing']).meaning})"
    for name, section in found["sections"].items():
        limit = f" of {section['max_items']}" if section["max_items"] else ""
        yield name, f"{section['entries']:,}{limit}"
    counts = [f"{count:,} {name}" for name, count in found["statuses"].items()]
    yield "All entries", ", ".join(counts) or "none"
    if found["stale"]:
        yield "Stale", f"{found['stale']} (/memloop:review)"


def _size_rows(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if found["memory_chars"] is not None:
        yield files.MEMORY.name, "{memory_chars:,} of {trigger_chars:,} characters".format(**found)
    brief = "{used:,} of {budget:,} characters; {shown} shown, {omitted} left out"
    yield "Brief", brief.format(**found["brief"])
    if history := found["history"]:
        size = f"{plain.count(history['sessions'], 'session')}, {history['bytes'] / 1000:,.0f} KB"
        yield "History", f"{'' if history['on'] else 'off; '}{size} in {history['folder']}"


def _session_rows(session: dict[str, Any]) -> Iterator[tuple[str, str]]:
    turns = plain.count(session["turns"], "turn")
    yield "Last session", f"{turns}, {plain.count(session['compactions'], 'compaction')}"
    for kind, tally in session["added"].items():
        times = plain.count(tally["times"], "time")
        yield f"  {kind}", f"{tally['chars']:,} characters added, {times}"
