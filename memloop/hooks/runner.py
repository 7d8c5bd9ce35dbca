"""Run a hook: read the host's payload, call the handler, write the reply, and exit 0 whatever happens."""

from __future__ import annotations

import _thread
import json
import os
import sys

from memloop import libraries
from memloop.errors import MemloopError
from memloop.hooks.call import Call
from memloop.index.freshness import Behind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

EVENTS = {
    "session_start": "SessionStart",
    "subagent_start": "SubagentStart",
    "user_prompt_submit": "UserPromptSubmit",
    "user_prompt_expansion": "UserPromptExpansion",
    "post_tool_use": "PostToolUse",
    "pre_compact": "PreCompact",
    "stop": "Stop",
}
_SECONDS_FOR_INPUT = 1.0


def main(event: str, host: str = "claude") -> NoReturn:
    try:
        if os.environ.get("MEMLOOP") != "off" and event in EVENTS:
            reply = _reply(event, _payload(), host)
            sys.stdout.write(json.dumps(reply) + "\n" if reply else "")  # ASCII, so any locale will do
            sys.stdout.flush()
    finally:
        os._exit(0)  # the thread that reads stdin may still be waiting


def _reply(event: str, payload: dict[str, Any], host: str) -> dict[str, Any]:
    try:
        call = Call(payload, host)
    except (MemloopError, OSError) as error:  # with no folder there is no state, so only the start says so
        return {"systemMessage": f"memloop: {error}"} if event == "session_start" else {}
    if event == "session_start" or call.folder.exists:
        _handle(call, __import__(f"memloop.hooks.{event}", fromlist=["handle"]).handle)
    context = "\n\n".join(call.context)
    if host == "cursor":
        return {"additional_context": context} if context else {}
    reply: dict[str, Any] = {"systemMessage": "memloop: " + " ".join(call.messages)} if call.messages else {}
    if context:
        name = call.text("hook_event_name") if host == "gemini" else EVENTS[event]
        reply["hookSpecificOutput"] = {"hookEventName": name or EVENTS[event], "additionalContext": context}
    return reply


def _handle(call: Call, handler: Callable[[Call], None]) -> None:
    try:
        call.store.prepare()
        call.store.run(lambda _: handler(call))
    except Behind:
        from memloop.hooks import background

        background.catch_up(call)
    except libraries.MissingLibraries:
        pass  # SessionStart has said how to put that right
    except MemloopError as error:
        call.tell_once("failure", str(error))
    except Exception as error:  # noqa: BLE001 - the boundary: a fault here must not reach the session
        from memloop.disk.local import log_failure

        call.tell_once("failure", log_failure(call.folder, error))


def _payload() -> dict[str, Any]:
    """Empty if the input is not a JSON object, or has not come in time. It need not be closed."""
    found: list[object] = []
    finished = _thread.allocate_lock()

    def read() -> None:
        data = bytearray()
        try:
            while not found and (chunk := os.read(0, 2**20)):
                data += chunk
                if chunk.rstrip().endswith(b"}"):
                    found.extend(_parsed(data))
        except OSError:
            pass  # there is no standard input
        finally:
            finished.release()

    finished.acquire()
    _thread.start_new_thread(read, ())
    finished.acquire(timeout=_SECONDS_FOR_INPUT)
    return found[0] if found and isinstance(found[0], dict) else {}


def _parsed(data: bytearray) -> list[object]:
    try:
        return [json.loads(data.decode("utf-8-sig", "replace"))]
    except (ValueError, RecursionError):
        return []
