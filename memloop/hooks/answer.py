"""Call a hook's handler, and turn what it gave, or how it failed, into the host's reply."""

from __future__ import annotations

from memloop import libraries
from memloop.errors import MemloopError
from memloop.hooks import background
from memloop.hooks.call import Call
from memloop.hosts.base import Hook, Host
from memloop.index.database import Behind
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any


def answer(hook: Hook, host: Host, payload: dict[str, Any]) -> dict[str, Any]:
    libraries.put_on_path()
    is_start = hook is Hook.SESSION_START
    try:
        call = Call(payload, host)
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

    def work(_: object) -> None:
        handler.handle(call)
        if call.store.has_work_left:
            background.catch_up(call)

    try:
        call.store.prepare()
        call.store.run(work)
    except Behind:
        background.catch_up(call)
    except MemloopError as error:
        call.tell_once("failure", str(error))
    except Exception as error:  # noqa: BLE001 - a fault here must not reach the session
        from memloop.disk.local import log_failure

        call.tell_once("failure", log_failure(call.folder, error))
