"""Run a hook: read the host's payload, call the handler, reply, and exit 0 whatever happens."""

from __future__ import annotations

import json
import os
import sys

from memloop import hosts, libraries
from memloop.errors import MemloopError
from memloop.hooks import background, payload
from memloop.hooks.call import Call
from memloop.hosts.base import Hook, Host
from memloop.index.freshness import Behind
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, NoReturn


def main(name: str = "", host: str = "claude") -> NoReturn:
    try:
        if os.environ.get("MEMLOOP") != "off" and name in list(Hook):
            libraries.put_on_path()
            if reply := _reply(Hook(name), hosts.named(host)):
                print(json.dumps(reply))  # ASCII, so any locale will do
                sys.stdout.flush()
    finally:
        os._exit(0)  # the thread that reads stdin may still be waiting


def _reply(hook: Hook, host: Host) -> dict[str, Any]:
    is_start = hook is Hook.SESSION_START
    try:
        call = Call(payload.read(), host)
    except (MemloopError, OSError) as error:
        # With no folder there is nowhere to note that this was said, so only the start says it.
        return host.reply(hook, "", f"memloop: {error}") if is_start else {}
    # Only the start installs the libraries, or says why it could not.
    if is_start or (call.folder.exists and libraries.are_installed()):
        _handle(call, hook)
    message = f"memloop: {' '.join(call.messages)}" if call.messages else ""
    return host.reply(hook, "\n\n".join(call.context), message)


def _handle(call: Call, hook: Hook) -> None:
    handler = __import__(f"memloop.hooks.{hook}", fromlist=["handle"])
    try:
        call.store.prepare()
        call.store.run(lambda _: handler.handle(call))
    except Behind:
        background.catch_up(call)
    except MemloopError as error:
        call.tell_once("failure", str(error))
    except Exception as error:  # noqa: BLE001 - a fault here must not reach the session
        from memloop.disk.failures import log_failure

        call.tell_once("failure", log_failure(call.folder, error))
