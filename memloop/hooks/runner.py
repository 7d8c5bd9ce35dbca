"""Run a hook: read the host's payload, have it answered, and exit 0 whatever happens."""

from __future__ import annotations

import _thread  # `threading` is a slow import
import json
import os
import sys

from memloop import hosts
from memloop.disk import shortcut
from memloop.hosts.base import Hook, Host, command_in, failed_output, paths_in
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, NoReturn

_SECONDS_TO_WAIT = 1.0


def main(name: str = "", host: str = "claude") -> NoReturn:
    try:
        is_on = os.environ.get("MEMLOOP") != "off" and name in list(Hook)
        if is_on and (reply := _reply(Hook(name), host, read_payload())):
            print(json.dumps(reply))  # ASCII, so any locale will do
            sys.stdout.flush()
    finally:
        os._exit(0)  # the thread that reads stdin may still be waiting


def _reply(hook: Hook, host_name: str, sent: dict[str, Any]) -> dict[str, Any]:
    """Answer a hook. Most calls of a tool need nothing, and for those nothing more is loaded."""
    host = hosts.calling(host_name, sent)
    if host is None:
        return {}
    sent = host.translated(sent)
    if hook is Hook.PRE_TOOL_USE and not _may_be_stopped(host, sent):
        return {}
    if hook is Hook.POST_TOOL_USE and not _may_need_more(host, sent):
        return {}
    from memloop.hooks.call import answer

    return answer(hook, host, sent)


def _may_be_stopped(host: Host, sent: dict[str, Any]) -> bool:
    if sent.get("tool_name") not in host.shell_tools:
        return False
    known = _shortcut(sent)
    if not known or not known.has_commands:
        return not known
    line = command_in(sent)
    if not known.may_stop(shortcut.pieces_of(line)):
        return False
    from memloop.text import shell

    return any(known.may_stop(command.keys) for command in shell.commands(line))


def _may_need_more(host: Host, sent: dict[str, Any]) -> bool:
    """Tell whether a tool that has run may have failed, edited a file, or read one with notes."""
    paths = paths_in(sent, host)
    if sent.get("tool_name") in host.shell_tools:
        if failed_output(sent):
            return True
    elif sent.get("tool_name") in host.editing_tools or host.loses_the_brief:
        return True
    known = _shortcut(sent) if paths else None
    return any(not known or known.may_have_notes(path) for path in paths)


def _shortcut(sent: dict[str, Any]) -> shortcut.Shortcut | None:
    cwd = sent.get("cwd")
    return shortcut.find(cwd) if isinstance(cwd, str) and os.path.isabs(cwd) else None


def read_payload() -> dict[str, Any]:
    """Read the JSON object on standard input; empty if there is none in time. It may stay open."""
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
