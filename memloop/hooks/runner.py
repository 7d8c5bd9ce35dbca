"""Run a hook, and exit 0 whatever happens. For most calls of a tool, little is loaded."""

from __future__ import annotations

import json
import os
import select

from memloop import hosts
from memloop.base import TYPE_CHECKING, Any
from memloop.hosts.base import Hook, Host, command_in, failed_output, paths_in
from memloop.rules import shortcut
from memloop.rules.shortcut import Shortcut

if TYPE_CHECKING:
    from typing import NoReturn

_SECONDS_TO_WAIT = 2  # for input, when a person has run the hook and given it none
_SECONDS_BESIDE = 5


def main(name: str = "", host: str = "claude") -> NoReturn:
    try:
        if os.environ.get("MEMLOOP") != "off":
            if answer := reply(name, host, _payload()):
                print(json.dumps(answer), flush=True)  # ASCII, so any locale will do
        elif name in ("user_prompt_submit", "stop"):
            from memloop.history import exclusions

            exclusions.note(name, host, _payload())
    finally:
        os._exit(0)


def _payload() -> dict[str, Any]:
    """Read to the end of the JSON object, since the input may stay open; empty if there is none."""
    data = bytearray()
    while chunk := _more_input():
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                return dict(json.loads(data.decode("utf-8", "replace").lstrip("\ufeff")))
            except (ValueError, RecursionError):
                pass  # more may follow
    return {}


def _more_input() -> bytes:
    is_ready = os.name == "nt" or select.select([0], [], [], _SECONDS_TO_WAIT)[0]
    return os.read(0, 2**20) if is_ready else b""


def reply(name: str, host_name: str, sent: dict[str, Any]) -> dict[str, Any]:
    host = hosts.calling(host_name, sent)
    if host is None or name not in list(Hook):
        return {}
    hook = Hook(name)
    sent = host.translated(sent)
    may_need = {Hook.PRE_TOOL_USE: _may_meet_a_rule, Hook.POST_TOOL_USE: _may_need_more}.get(hook)
    if may_need and not may_need(host, sent, shortcut.find(sent.get("cwd"))):
        return {}
    from memloop.hooks.call import answer

    return answer(hook, host, sent)


def _may_meet_a_rule(host: Host, sent: dict[str, Any], known: Shortcut | None) -> bool:
    if sent.get("tool_name") not in host.shell_tools:
        return False
    if not known:
        return True
    text = command_in(sent)
    # Parsing is slow to start, and a key's words are in any line that has the key.
    keys = [
        key for key in known.commands if all(word.lower() in text.lower() for word in key.split())
    ]
    if not keys and "cd " not in text:
        return False
    from memloop.rules import matching
    from memloop.text import shell

    line = shell.commands(text)
    folders = {os.path.join(sent["cwd"], each.folder) for each in line if each.folder}
    return not matching.keys_of_line(line).isdisjoint(keys) or any(
        map(known.is_in_a_package, folders)
    )


def _may_need_more(host: Host, sent: dict[str, Any], known: Shortcut | None) -> bool:
    """Tell whether a tool that has run may have failed, edited a file, or read one with notes."""
    is_shell = sent.get("tool_name") in host.shell_tools
    if sent.get("tool_name") in host.editing_tools or (host.loses_the_brief and not is_shell):
        return True
    if not known or any(map(known.may_have_notes, paths_in(sent, host))):
        return True
    return is_shell and _may_have_done_more(host, sent, known)


def _may_have_done_more(host: Host, sent: dict[str, Any], known: Shortcut) -> bool:
    text = command_in(sent)
    if failed_output(sent, known.errors) or "memloop" in text:
        return True
    if _may_meet_a_rule(host, sent, known) or not {"rm", "mv"}.isdisjoint(text.split()):
        return True
    from memloop.rules import work

    # The session's log was last written before this command began, or by a call beside it.
    log = os.path.join(known.local, "sessions", f"{sent.get('session_id')}.log")
    since = os.path.getmtime(log) - _SECONDS_BESIDE if os.path.isfile(log) else 0
    return bool(work.named_in(text, sent["cwd"], since))
