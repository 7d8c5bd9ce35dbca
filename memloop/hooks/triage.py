"""Answer a hook. Most calls of a tool need nothing, and for those nothing more is loaded."""

from __future__ import annotations

import os

from memloop import hosts
from memloop.hosts.base import Hook, Host, command_in, failed_output, paths_in
from memloop.index import shortcut
from memloop.records import Any


def reply(name: str, host_name: str, sent: dict[str, Any]) -> dict[str, Any]:
    host = hosts.calling(host_name, sent)
    if host is None or name not in list(Hook):
        return {}
    hook = Hook(name)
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
    from memloop.text import shell

    return any(known.may_stop(command.keys) for command in shell.commands(command_in(sent)))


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
