"""Run a hook: read the host's payload, have it answered, and exit 0 whatever happens."""

from __future__ import annotations

import json
import os
import select

from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, NoReturn

_SECONDS_TO_WAIT = 2  # for input, when a person has run the hook and given it none


def main(name: str = "", host: str = "claude") -> NoReturn:
    try:
        if os.environ.get("MEMLOOP") != "off":
            from memloop.hooks import triage

            if reply := triage.reply(name, host, _payload()):
                print(json.dumps(reply), flush=True)  # ASCII, so any locale will do
        elif name in ("user_prompt_submit", "stop"):
            from memloop.history import silence

            silence.note(name, host, _payload())
    finally:
        os._exit(0)


def _payload() -> dict[str, Any]:
    """Read to the end of the JSON object, since the input may stay open; empty if there is none."""
    data = bytearray()
    while chunk := _more_input():
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                return dict(json.loads(data.decode("utf-8-sig", "replace")))
            except (ValueError, RecursionError):
                pass  # more may follow
    return {}


def _more_input() -> bytes:
    is_ready = os.name == "nt" or select.select([0], [], [], _SECONDS_TO_WAIT)[0]
    return os.read(0, 2**20) if is_ready else b""
