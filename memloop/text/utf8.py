"""Bytes as text, or a message that names the line."""

from __future__ import annotations

from memloop.errors import MemloopError


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MemloopError(f"{name}:{line}: not UTF-8; save the file as UTF-8") from None
