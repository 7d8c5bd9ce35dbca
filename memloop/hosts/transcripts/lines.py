"""Read JSON Lines as hosts really leave them: torn, glued together, or still being written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice

from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    Fields = dict[str, Any]

MAX_LINE = 8 * 2**20  # a longer one holds an image or a tool's output
_OPENING = r'\{"(?:parentUuid|type|timestamp|id)":'
_MOST_OPENINGS = 20

_DECODER = json.JSONDecoder()


def records(path: str, offset: int = 0) -> Iterator[tuple[Fields, int, int]]:
    """Yield each object, with the offset of its line and the offset to go on from."""
    with open(path, "rb", buffering=2**18) as file:
        file.seek(offset)
        is_too_long = False
        while line := file.readline(MAX_LINE):
            start, offset = offset, offset + len(line)
            is_whole = line.endswith(b"\n")
            was_too_long, is_too_long = is_too_long, len(line) == MAX_LINE and not is_whole
            if not (was_too_long or is_too_long):
                for record in _objects(line.decode("utf-8", "replace")):
                    yield record, start, offset if is_whole else start


def _objects(line: str) -> Iterator[Fields]:
    decode = _DECODER.raw_decode
    line = line.lstrip("\0")  # what a crash leaves in place of unwritten bytes
    at = line.find("{", 0, 100)
    while at >= 0:
        try:
            record, end = decode(line, at)
        except (ValueError, RecursionError):
            yield from _after_a_tear(line, at + 1)
            return
        yield record
        at = line.find("{", end)


def _after_a_tear(line: str, start: int) -> Iterator[Fields]:
    """Find the record that ends a line, after one whose writer was cut off."""
    if not line.endswith("\n"):
        return
    for opening in islice(re.compile(_OPENING).finditer(line, start), _MOST_OPENINGS):
        try:
            yield dict(json.loads(line[opening.start() :]))
            return
        except (ValueError, RecursionError):
            continue
