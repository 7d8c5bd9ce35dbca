"""Colour, progress, tables and standard input."""

import io
import os
import sys
from collections.abc import Sequence
from functools import lru_cache

from memloop.base import MemloopError
from memloop.text import plain

_DIM = 2
_COLOURS = {"id": 36, "live": 32, "contested": 33, "notice": 33, "retracted": 31, "problem": 31}
_MAX_INPUT = 64 * 2**20
_FEWEST_FOR_PROGRESS = 100


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def paint(style: str, text: str) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty():
        return text
    return f"\x1b[{_COLOURS.get(style, _DIM)}m{text}\x1b[0m"


class ProgressLine:
    """On stderr: a line that rewrites itself at a terminal, and otherwise about ten lines."""

    def __init__(self) -> None:
        self._last_step = 0

    def __call__(self, task: str, done: int, total: int) -> None:
        if total < _FEWEST_FOR_PROGRESS:
            return
        is_terminal = sys.stderr.isatty()
        step = done * (100 if is_terminal else 10) // total
        if step != self._last_step:
            self._last_step = step
            end = "\r" if is_terminal and done < total else "\n"
            print(f"{task} {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)


@lru_cache(maxsize=1)  # a command is run again when a hand edit interrupts it
def standard_input() -> str:
    data = sys.stdin.buffer.read(_MAX_INPUT + 1)
    if len(data) > _MAX_INPUT:
        raise MemloopError(f"standard input is over the limit of {_MAX_INPUT:,} bytes; split it")
    return plain.decode(data, "standard input")


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(lines)
