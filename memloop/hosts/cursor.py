"""Cursor."""

from __future__ import annotations

from memloop.hosts.base import Binding, Hook, Host
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any


class Cursor(Host):
    name = "cursor"
    hooks_file = ".cursor/hooks.json"
    servers_file = ".cursor/mcp.json"
    bindings = (Binding("sessionStart", Hook.SESSION_START),)

    def hook_setting(self, binding: Binding, command: str) -> dict[str, Any]:
        return {"command": command, "timeout": self.timeout}

    def required_settings(self) -> dict[str, Any]:
        return {"version": 1}

    def directory(self, payload: dict[str, Any]) -> object:
        roots = payload.get("workspace_roots")
        return payload.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)

    def session_id(self, payload: dict[str, Any]) -> object:
        return payload.get("session_id") or payload.get("conversation_id")

    def reply(self, hook: Hook, context: str, message: str) -> dict[str, Any]:
        return {"additional_context": context} if context else {}


HOST = Cursor()
