"""What memloop needs to know of a host. The defaults are the conventions that most hosts share."""

from __future__ import annotations

import os
import re

from memloop.base import Any, Record, Word
from memloop.text import failures, plain

_READERS = frozenset("cat sed nl head tail bat less get-content gc type".split())
_LATEST_BYTES = 2**20


class Hook(Word):
    """Each has a handler of the same name in `memloop.hooks`."""

    SESSION_START = "session_start"
    SUBAGENT_START = "subagent_start"
    USER_PROMPT_SUBMIT = "user_prompt_submit"
    USER_PROMPT_EXPANSION = "user_prompt_expansion"
    PRE_TOOL_USE = "pre_tool_use"
    POST_TOOL_USE = "post_tool_use"
    POST_TOOL_USE_FAILURE = "post_tool_use_failure"
    PRE_COMPACT = "pre_compact"
    STOP = "stop"


class Shell(Word):
    SH = "sh"
    POWERSHELL = "powershell"
    CMD = "cmd"
    EITHER = "either"  # Git Bash if it is installed, or else PowerShell


class Binding(Record):
    """One of the host's events, and the hook that `setup` gives it."""

    event: str
    hook: Hook
    matcher: str = ""


class Host:
    name: str
    title: str
    shell_variable = ""  # it is set for the commands that the host runs

    # Where `setup` writes, from the project's root.
    hooks_file: str
    servers_file: str
    skills_folder = ".agents/skills"

    bindings: tuple[Binding, ...]
    timeout = 60  # in the host's own unit
    windows_shell = Shell.POWERSHELL
    project_variable = ""  # names the project, in a hook's environment
    workspace_variable = ""  # names it in a server's arguments, if the server starts elsewhere
    puts_memloop_on_path = False
    loses_the_brief = False  # at a compaction or a /clear, with no start that could give it again
    editing_tools: tuple[str, ...] = ()
    shell_tools: tuple[str, ...] = ()
    allow_rules: tuple[str, ...] = ()
    instruction_files: tuple[str, ...] = ("AGENTS.md",)  # that it loads, from the project's root
    has_auto_memory = False
    most_output_bytes = 30_000  # of a command, that the model is shown
    how_to_import = "`memloop import --dry-run` previews an import"
    how_to_learn = "asking the agent to run `memloop learn`"
    last_reply_field = "last_assistant_message"  # in the payload at the end of a turn

    def hook_setting(self, binding: Binding, command: str) -> dict[str, Any]:
        """Return what the host's settings hold for one hook."""
        action = {"type": "command", "command": command, "timeout": self.timeout}
        if binding.matcher:
            return {"matcher": binding.matcher, "hooks": [action]}
        return {"hooks": [action]}

    def required_settings(self) -> dict[str, Any]:
        """Return what its file of hooks must have beside them."""
        return {}

    def server_setting(self, server: dict[str, Any]) -> dict[str, Any]:
        return server

    def advice(self, *, has_allow_rules: bool) -> list[str]:
        """List what to tell the user after `setup`."""
        return []

    def translated(self, payload: dict[str, Any]) -> dict[str, Any]:
        """Return the payload with the fields that handlers read: Claude Code's, and two more.

        `tool_input` may have `file_paths`. `tool_response` may have `exit_code`, which is None
        if the host does not tell it.
        """
        return payload

    def has_compacted(self, transcript: str, offset: int) -> bool:
        """Tell whether the transcript shows a compaction past the offset."""
        return False

    def size(self, text: str) -> int:
        """Measure a text in the unit of the host's cap on a hook's output."""
        return plain.units(text)

    def prepare_session(self) -> None:
        """Do what this host needs as each session starts."""

    def loaded_files(self, project: str) -> list[str]:
        """List the instruction files that it loads. One that ends in a slash is a whole folder."""
        return list(self.instruction_files)

    def reply(self, hook: Hook, context: str, message: str) -> dict[str, Any]:
        """Make a hook's output. `context` is for the model, and `message` for the user."""
        reply: dict[str, Any] = {}
        if message:
            reply["systemMessage"] = message
        if context:
            reply["hookSpecificOutput"] = {
                "hookEventName": self.event_for(hook),
                "additionalContext": context,
            }
        return reply

    def refusal(self, reason: str, message: str) -> dict[str, Any]:
        """Make the output that stops a command. `reason` is for the model."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        output = {"hookEventName": self.event_for(Hook.PRE_TOOL_USE), **decision}
        return {"systemMessage": message, "hookSpecificOutput": output}

    def continuation(self, reason: str, message: str) -> dict[str, Any]:
        """Make the output that keeps a turn from ending."""
        return {"decision": "block", "reason": reason, "systemMessage": message}

    def were_sent_together(self, transcript: str, first: str, second: str) -> bool:
        """Tell whether the model sent a call before it had the result of an earlier one."""
        with open(transcript, "rb") as file:
            file.seek(max(os.path.getsize(transcript) - _LATEST_BYTES, 0))
            lines = [
                line for line in file if any(f'"{id}"'.encode() in line for id in (first, second))
            ]
        at = next((at for at, line in enumerate(lines) if f'"{second}"'.encode() in line), None)
        if at is None:
            return False
        messages = [re.findall(rb'"id": ?"(msg_\w+)"', line)[:1] for line in (lines[0], lines[at])]
        return at <= 1 or messages[0] == messages[1] != []

    def event_for(self, hook: Hook) -> str:
        for binding in self.bindings:
            if binding.hook is hook:
                return binding.event
        return hook.title().replace("_", "")


def command_in(payload: dict[str, Any]) -> str:
    return _text(payload.get("tool_input"), "command")


def paths_in(payload: dict[str, Any], host: Host) -> list[str]:
    """List the absolute paths of the files that a tool, or a shell command, has read or edited."""
    given = payload.get("tool_input")
    if not isinstance(given, dict):
        return []
    if payload.get("tool_name") in host.shell_tools:
        typed: list[Any] = _read_by(command_in(payload))
    else:
        several = given.get("file_paths")
        one = given.get("file_path") or given.get("notebook_path")
        typed = several if isinstance(several, list) else [one]
    names = [name for name in typed[:50] if isinstance(name, str) and name.isprintable()]
    return [os.path.join(_text(payload, "cwd"), name) for name in names]


def _read_by(line: str) -> list[str]:
    if _READERS.isdisjoint(line.lower().replace(";", " ").replace("&", " ").split()):
        return []
    from memloop.text import shell

    readers = [c for c in shell.commands(line) if c.program in _READERS and not c.is_piped_into]
    return [os.path.join(each.folder, name) for each in readers for name in each.operands()]


def printed(payload: dict[str, Any]) -> tuple[str, int | None]:
    """Return what a shell command printed, and its exit code if the host tells that."""
    response = payload.get("tool_response")
    exit_code = response.get("exit_code", 0) if isinstance(response, dict) else 0
    return f"{_text(response, 'stdout')}\n{_text(response, 'stderr')}", exit_code


def failed_output(payload: dict[str, Any], errors: list[str]) -> str:
    """Return what a command printed if it failed, although its tool did not; or nothing.

    Behind a pipe, one of the entries' own `on error:` texts is sign enough.
    """
    command, (output, exit_code) = command_in(payload), printed(payload)
    if failures.has_failed(command, output, exit_code=exit_code):
        return output
    is_known = errors and any(map(failures.as_printed(output).__contains__, errors))
    return output if is_known and failures.may_hide_failure(command, exit_code) else ""


def _text(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""
