"""Colour, progress and standard input."""

from __future__ import annotations

import io
import os
import sys

from memloop.disk import files
from memloop.errors import MemloopError

_COLOURS = {"id": 36, "quiet": 2, "live": 32, "contested": 33, "notice": 33, "retracted": 31, "problem": 31}
_MAX_INPUT = 64 * 2**20
_input: list[str] = []


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def paint(role: str, text: str) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty():
        return text
    return f"\x1b[{_COLOURS.get(role, 2)}m{text}\x1b[0m"


def progress(task: str, done: int, total: int) -> None:
    """On stderr: a line that rewrites itself at a terminal, and otherwise about ten lines."""
    step = max(total // (100 if sys.stderr.isatty() else 10), 32)
    if total >= 100 and (done == total or done % step < (32 if task == "Embedding" else 1)):
        end = "\r" if sys.stderr.isatty() and done < total else "\n"
        print(f"{task} {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)


def standard_input() -> str:
    """Kept, because a command is run again when a hand edit interrupts it."""
    if not _input:
        data = sys.stdin.buffer.read(_MAX_INPUT + 1)
        if len(data) > _MAX_INPUT:
            raise MemloopError(f"standard input is over the limit of {_MAX_INPUT:,} bytes; split it")
        _input.append(files.decode(data, "standard input"))
    return _input[0]


def table(rows: list[tuple[str, ...]]) -> str:
    widths = [max(len(row[at]) for row in rows) for at in range(len(rows[0]))] if rows else []
    return "\n".join("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows)
