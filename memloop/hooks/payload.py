"""Read the JSON object that a host sends to a hook."""

from __future__ import annotations

import _thread  # `threading` is a slow import
import json
import os

from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

_SECONDS_TO_WAIT = 1.0


def read() -> dict[str, Any]:
    """Empty if the input is not a JSON object, or has not come in time. It need not be closed."""
    found: dict[str, Any] = {}
    finished = _thread.allocate_lock()

    def work() -> None:
        try:
            found.update(_first_object())
        finally:
            finished.release()

    finished.acquire()
    _thread.start_new_thread(work, ())
    finished.acquire(timeout=_SECONDS_TO_WAIT)
    return dict(found)


def _first_object() -> dict[str, Any]:
    data = bytearray()
    try:
        while chunk := os.read(0, 2**20):
            data += chunk
            if chunk.rstrip().endswith(b"}") and (parsed := _parsed(data)) is not None:
                return parsed
    except OSError:
        pass  # there is no standard input
    return {}


def _parsed(data: bytearray) -> dict[str, Any] | None:
    try:
        return dict(json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        return None
