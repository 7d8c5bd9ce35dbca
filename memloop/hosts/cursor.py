"""Cursor."""

from memloop.base import Any
from memloop.hosts.base import Binding, Hook, Host

_EDITING_TOOLS = ("Write", "Edit")


class Cursor(Host):
    name = "cursor"
    title = "Cursor"
    hooks_file = ".cursor/hooks.json"
    servers_file = ".cursor/mcp.json"
    bindings = (
        Binding("sessionStart", Hook.SESSION_START),
        Binding("postToolUse", Hook.POST_TOOL_USE, "|".join(["Read", *_EDITING_TOOLS])),
    )
    workspace_variable = "${workspaceFolder}"
    editing_tools = _EDITING_TOOLS

    def hook_setting(self, binding: Binding, command: str) -> dict[str, Any]:
        matcher = {"matcher": binding.matcher} if binding.matcher else {}
        return {"command": command, "timeout": self.timeout, **matcher}

    def required_settings(self) -> dict[str, Any]:
        return {"version": 1}

    def translated(self, payload: dict[str, Any]) -> dict[str, Any]:
        roots, given = payload.get("workspace_roots"), payload.get("tool_input")
        if isinstance(given, dict):
            given = {"file_path": given.get("path"), **given}
        return {
            **payload,
            "cwd": payload.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None),
            "session_id": payload.get("session_id") or payload.get("conversation_id"),
            "tool_input": given,
        }

    def reply(self, hook: Hook, context: str, message: str) -> dict[str, Any]:
        return {"additional_context": context} if context else {}


HOST = Cursor()
