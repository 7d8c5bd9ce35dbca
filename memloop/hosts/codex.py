"""OpenAI's Codex CLI."""

import re

from memloop.base import Any
from memloop.hosts.base import Binding, Hook, Host, Shell

_SHELL = "Bash"
PATCH = "apply_patch"
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
# It gives a server none of its environment unless asked.
_PASSED_ON = "MEMLOOP_DIR MEMLOOP_HOME MEMLOOP_CACHE MEMLOOP_PYTHON XDG_DATA_HOME XDG_CACHE_HOME"


class Codex(Host):
    name = "codex"
    title = "Codex"
    shell_variable = "CODEX_THREAD_ID"
    hooks_file = ".codex/hooks.json"
    servers_file = ".codex/config.toml"
    bindings = (
        Binding("SessionStart", Hook.SESSION_START),
        Binding("SubagentStart", Hook.SUBAGENT_START),
        Binding("UserPromptSubmit", Hook.USER_PROMPT_SUBMIT),
        Binding("PreToolUse", Hook.PRE_TOOL_USE, _SHELL),
        Binding("PostToolUse", Hook.POST_TOOL_USE, f"{_SHELL}|{PATCH}"),
        Binding("Stop", Hook.STOP),
    )
    windows_shell = Shell.CMD
    editing_tools = (PATCH,)
    shell_tools = (_SHELL,)

    def server_setting(self, server: dict[str, Any]) -> dict[str, Any]:
        return {**server, "env_vars": _PASSED_ON.split()}

    def advice(self, *, has_allow_rules: bool) -> list[str]:
        return [
            "Codex runs project hooks only after you trust the project, and the hooks in /hooks."
        ]

    def translated(self, payload: dict[str, Any]) -> dict[str, Any]:
        """Translate a payload. Codex tells no exit code, and edits files with patches."""
        given = payload.get("tool_input")
        command = given.get("command") if isinstance(given, dict) else None
        if not isinstance(command, str):
            return payload
        if payload.get("tool_name") == PATCH:
            return {**payload, "tool_input": {"file_paths": patched_files(command)}}
        response = {"stdout": payload.get("tool_response"), "exit_code": None}
        return {**payload, "tool_response": response}

    def size(self, text: str) -> int:
        return len(text.encode("utf-8", "replace"))


def patched_files(patch: str) -> list[str]:
    return [path.strip() for path in re.findall(_PATCHED, patch)]


HOST = Codex()
