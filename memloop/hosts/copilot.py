"""GitHub Copilot CLI."""

import json
import os
import re

from memloop.base import Any
from memloop.hosts.base import Binding, Hook, Host
from memloop.hosts.codex import PATCH, patched_files

_NAMES = {"sessionId": "session_id", "agentId": "agent_id", "toolName": "tool_name"}
_ARGUMENTS = {"path": "file_path", "new_str": "new_string", "command": "command"}
_EXIT_CODE = r"<(?:shellId: \S+ completed|exited) with exit code (\d+)>\s*$"


class Copilot(Host):
    name = "copilot"
    title = "Copilot"
    shell_variable = "COPILOT_CLI"
    most_output_bytes = 20_000
    instruction_files = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
    hooks_file = ".github/hooks/memloop.json"
    servers_file = ".github/mcp.json"
    bindings = (
        Binding("sessionStart", Hook.SESSION_START),
        Binding("subagentStart", Hook.SUBAGENT_START),
        Binding("userPromptSubmitted", Hook.USER_PROMPT_SUBMIT),
        Binding("preToolUse", Hook.PRE_TOOL_USE),
        Binding("postToolUse", Hook.POST_TOOL_USE),
        Binding("preCompact", Hook.PRE_COMPACT),
        Binding("agentStop", Hook.STOP),
    )
    editing_tools = ("edit", "create", PATCH)
    shell_tools = ("bash", "powershell")
    loses_the_brief = True

    def hook_setting(self, binding: Binding, command: str) -> dict[str, Any]:
        shell = "powershell" if os.name == "nt" else "bash"
        return {"type": "command", shell: command, "timeoutSec": self.timeout}

    def required_settings(self) -> dict[str, Any]:
        return {"version": 1}

    def translated(self, payload: dict[str, Any]) -> dict[str, Any]:
        common = {_NAMES.get(name, name): value for name, value in payload.items()}
        if "agentId" in payload and "prompt" in payload:  # the agent wrote it, for a subagent
            common["prompt"] = ""
        given = _object(payload.get("toolArgs"))
        if common.get("tool_name") in ("view", *self.editing_tools, *self.shell_tools):
            common["tool_input"] = {ours: given.get(theirs) for theirs, ours in _ARGUMENTS.items()}
        if common.get("tool_name") == PATCH:
            patch = str(given.get("input") or given.get("patch") or payload.get("toolArgs"))
            common["tool_input"] = {"file_paths": patched_files(patch)}
        said = str(_object(payload.get("toolResult")).get("textResultForLlm", ""))
        ending = re.search(_EXIT_CODE, said[-200:])
        output = said[: -len(ending[0])] if ending else said
        common["tool_response"] = {"stdout": output, "exit_code": int(ending[1]) if ending else 0}
        return common

    def refusal(self, reason: str, message: str) -> dict[str, Any]:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    def reply(self, hook: Hook, context: str, message: str) -> dict[str, Any]:
        return {"additionalContext": context} if context else {}


def _object(value: object) -> dict[str, Any]:
    """Read an object, which some versions send as a string of JSON."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


HOST = Copilot()
