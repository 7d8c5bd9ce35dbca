"""Read JSON Lines as hosts really leave them: torn, glued together, or still being written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice

from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, BinaryIO

    Fields = dict[str, Any]

MAX_LINE = 8 * 2**20  # without its images; a longer one holds a tool's output
_PIECE = 2**20
_ENCODED = rb"(?<![\w+/=])([\w+/=]{8})[\w+/=]{1000,}"  # an image, of which the start is kept
_OPENING = r'\{"(?:parentUuid|type|timestamp|id)":'
_MOST_OPENINGS = 20

_DECODER = json.JSONDecoder()


def records(path: str, offset: int = 0) -> Iterator[tuple[Fields, int, int]]:
    """Yield each object, with the offset of its line and the offset to go on from."""
    with open(path, "rb", buffering=2**18) as file:
        file.seek(offset)
        while line := file.readline(_PIECE):
            start = offset
            if len(line) == _PIECE and not line.endswith(b"\n"):
                line = _without_images(line, file)
            offset = file.tell()
            for record in _objects(line.decode("utf-8", "replace")):
                yield record, start, offset if line.endswith(b"\n") else start


def _without_images(piece: bytes, file: BinaryIO) -> bytes:
    """Read the rest of a long line, a piece at a time. It is empty if it is too long even so."""
    kept = bytearray()
    while piece:
        if len(kept) <= MAX_LINE:
            kept += re.sub(_ENCODED, rb"\1", piece)
        piece = b"" if piece.endswith(b"\n") else file.readline(_PIECE)
    return bytes(kept) if len(kept) <= MAX_LINE else b""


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
