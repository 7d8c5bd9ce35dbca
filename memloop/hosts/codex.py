"""OpenAI's Codex CLI."""

from __future__ import annotations

from memloop.hosts.base import Binding, Hook, Host


class Codex(Host):
    name = "codex"
    hooks_file = ".codex/hooks.json"
    servers_file = ".codex/config.toml"
    bindings = (
        Binding("SessionStart", Hook.SESSION_START),
        Binding("UserPromptSubmit", Hook.USER_PROMPT_SUBMIT),
        Binding("Stop", Hook.STOP),
    )

    def advice(self, *, has_allow_rules: bool) -> list[str]:
        return [
            "Codex runs project hooks only after you trust the project, and the hooks in /hooks."
        ]

    def size(self, text: str) -> int:
        return len(text.encode("utf-8", "replace"))


HOST = Codex()
