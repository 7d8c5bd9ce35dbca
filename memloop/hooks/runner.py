"""Run a hook: read the host's payload, have it answered, and exit 0 whatever happens."""

from __future__ import annotations

import json
import os
import sys

from memloop import hosts
from memloop.hooks import payload
from memloop.hosts.base import Hook
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, NoReturn


def main(name: str = "", host: str = "claude") -> NoReturn:
    try:
        is_on = os.environ.get("MEMLOOP") != "off" and name in list(Hook)
        if is_on and (reply := _reply(Hook(name), host, payload.read())):
            print(json.dumps(reply))  # ASCII, so any locale will do
            sys.stdout.flush()
    finally:
        os._exit(0)  # the thread that reads stdin may still be waiting


def _reply(hook: Hook, host_name: str, sent: dict[str, Any]) -> dict[str, Any]:
    """A command that succeeded is the commonest event of all, so the store is not even imported."""
    host = hosts.calling(host_name, sent)
    if host is None:
        return {}
    sent = host.translated(sent)
    if hook is Hook.POST_TOOL_USE and sent.get("tool_name") in host.shell_tools:
        from memloop.hooks.commands import hidden_failure

        if not hidden_failure(sent):
            return {}
    from memloop.hooks.answer import answer

    return answer(hook, host, sent)
