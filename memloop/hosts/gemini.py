"""Gemini CLI."""

from __future__ import annotations

from memloop.hosts.base import Binding, Hook, Host

_EDITING_TOOLS = ("write_file", "replace")


class Gemini(Host):
    name = "gemini"
    hooks_file = ".gemini/settings.json"
    servers_file = hooks_file
    bindings = (
        Binding("SessionStart", Hook.SESSION_START),
        Binding("BeforeAgent", Hook.USER_PROMPT_SUBMIT),
        Binding("AfterTool", Hook.POST_TOOL_USE, "|".join(["read_file", *_EDITING_TOOLS])),
        Binding("AfterAgent", Hook.STOP),
    )
    timeout = 60_000
    editing_tools = _EDITING_TOOLS
    last_reply_field = "prompt_response"


HOST = Gemini()
