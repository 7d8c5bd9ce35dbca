"""Run a hook: read the host's payload, have it answered, and exit 0 whatever happens.

One hook runs before every command. To let it leave quickly, even `json` is imported late.
"""

from __future__ import annotations

import _thread  # `threading` is a slow import
import os
import sys

from memloop.disk import shortcut

TYPE_CHECKING = False  # `memloop.records` has it too, but loads `enum`
if TYPE_CHECKING:
    from typing import Any, NoReturn

_SECONDS_TO_WAIT = 1.0


def main(name: str = "", host: str = "claude") -> NoReturn:
    try:
        if os.environ.get("MEMLOOP") != "off":
            _run(name, host)
        elif name in ("user_prompt_submit", "stop"):
            from memloop.history import silence

            silence.note(name, host, _payload(_more_input()))
    finally:
        os._exit(0)  # the thread that reads stdin may still be waiting


def _run(name: str, host: str) -> None:
    data = _more_input()
    if name == "pre_tool_use" and _is_plainly_free_to_run(data.decode("utf-8", "replace")):
        return
    import json

    from memloop.hooks import triage

    if reply := triage.reply(name, host, _payload(data)):
        print(json.dumps(reply))  # ASCII, so any locale will do
        sys.stdout.flush()


def _is_plainly_free_to_run(payload: str) -> bool:
    """Tell from a payload's unparsed text that no entry asks to stop its command."""
    _, *after_cwd = payload.split('"cwd":')
    if len(after_cwd) != 1 or "\\u" in payload or not payload.rstrip().endswith("}"):
        return False
    cwd = after_cwd[0].lstrip()[1:].partition('"')[0].replace("\\\\", "\\")
    known = shortcut.find(cwd) if os.path.isabs(cwd) else None
    # A backslash and a letter are an escape, or else part of a Windows path.
    unescaped = payload.replace("\\n", " ").replace("\\t", " ").replace("\\r", " ")
    return known is not None and not known.may_stop(shortcut.pieces_of(f"{payload} {unescaped}"))


def _payload(start: bytes) -> dict[str, Any]:
    """Read on to the end of the JSON object; empty if there is none. The input may stay open."""
    import json

    data = bytearray()
    chunk = start
    while chunk:
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                return dict(json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff")))
            except (ValueError, RecursionError):
                pass  # more may follow
        chunk = _more_input()
    return {}


def _more_input() -> bytes:
    """Read what standard input has next; empty if it has ended, or has nothing in time."""
    found: list[bytes] = []
    finished = _thread.allocate_lock()

    def work() -> None:
        try:
            found.append(os.read(0, 2**20))
        except OSError:
            pass  # there is no standard input
        finally:
            finished.release()

    finished.acquire()
    _thread.start_new_thread(work, ())
    finished.acquire(timeout=_SECONDS_TO_WAIT)
    return b"".join(found)
