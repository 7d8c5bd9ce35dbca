"""Where each host keeps its hooks, skills and MCP servers, and in what form."""

from __future__ import annotations

import os
import shlex
import sys
from typing import Any, NamedTuple

from memloop import libraries
from memloop.disk import files

ALLOW_RULES = [f"Bash(memloop {name}:*)" for name in ("save", "checkpoint", "recall", "show", "done", "capture")]


class Host(NamedTuple):
    hooks_file: str
    mcp_file: str
    skills: str
    events: dict[str, tuple[str, str]]  # its event -> memloop's hook, and the tools that it matches
    timeout: int = 60  # in the host's own unit


HOSTS = {
    "claude": Host(
        ".claude/settings.json",
        ".mcp.json",
        ".claude/skills",
        {
            "SessionStart": ("session_start", ""),
            "SubagentStart": ("subagent_start", ""),
            "UserPromptSubmit": ("user_prompt_submit", ""),
            "PostToolUse": ("post_tool_use", "Read|Write|Edit|MultiEdit|NotebookEdit"),
            "PreCompact": ("pre_compact", ""),
            "Stop": ("stop", ""),
        },
    ),
    "codex": Host(
        ".codex/hooks.json",
        ".codex/config.toml",
        ".agents/skills",
        {"SessionStart": ("session_start", ""), "UserPromptSubmit": ("user_prompt_submit", ""), "Stop": ("stop", "")},
    ),
    "gemini": Host(
        ".gemini/settings.json",
        ".gemini/settings.json",
        ".agents/skills",
        {
            "SessionStart": ("session_start", ""),
            "BeforeAgent": ("user_prompt_submit", ""),
            "AfterTool": ("post_tool_use", "read_file|write_file|replace"),
            "AfterAgent": ("stop", ""),
        },
        timeout=60_000,
    ),
    "cursor": Host(".cursor/hooks.json", ".cursor/mcp.json", ".agents/skills", {"sessionStart": ("session_start", "")}),
}


def hook(host: str, event: str) -> dict[str, Any]:
    name, matcher = HOSTS[host].events[event]
    # The host would take exit code 2, which sh gives for a missing script, as an order to block.
    action = {"command": f"{shlex.join([*_program(), 'hook', name, host])} || true", "timeout": HOSTS[host].timeout}
    if host == "cursor":
        return action
    return {**({"matcher": matcher} if matcher else {}), "hooks": [{"type": "command", **action}]}


def server(project: str) -> dict[str, Any]:
    program, *arguments = _program()
    return {"command": program, "args": [*arguments, "serve", "-C", project]}


def advice(host: str, *, allow: bool) -> list[str]:
    notes = ["These files name this machine's copy of memloop, so each teammate runs setup too."]
    if host == "codex":
        notes.append("Codex runs project hooks only after you trust the project, and the hooks in /hooks.")
    if host == "claude":
        notes.append("With the plugin installed, these hooks would run twice; use one or the other.")
        if not allow:
            notes.append(f"To let the model save without asking, --allow adds: {', '.join(ALLOW_RULES)}")
    return notes


def _program() -> list[str]:
    return ["sh", os.path.normpath(files.bundled("bin", "memloop"))] if sys.flags.no_site else libraries.own_command()
