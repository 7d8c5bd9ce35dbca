"""One module for each agent host. Each has a `HOST`, which says how it differs from `base.Host`."""

from __future__ import annotations

import os

from memloop.base import Any
from memloop.hosts.base import Host

NAMES = ("claude", "codex", "copilot", "cursor", "gemini")


def named(name: str) -> Host:
    """Return a host. A hook must not fail, so an unknown name is taken as Claude Code."""
    module = name if name in NAMES else "claude"
    host: Host = __import__(f"memloop.hosts.{module}", fromlist=["HOST"]).HOST
    return host


def running() -> Host:
    """Return the host that runs this command; in a terminal, Claude Code."""
    return next((h for h in map(named, NAMES) if os.environ.get(h.shell_variable)), named("claude"))


def calling(name: str, payload: dict[str, Any]) -> Host | None:
    """Find the host that runs a hook written for `name`; None if it runs its own too."""
    # These two run Claude Code's hooks. They are told apart here, so that neither need be loaded.
    is_cursor = "cursor_version" in payload or "workspace_roots" in payload
    if name != "claude" or not (is_cursor or "COPILOT_PROJECT_DIR" in os.environ):
        return named(name)
    borrower = named("cursor" if is_cursor else "copilot")
    return None if _is_set_up(borrower, borrower.translated(payload)) else borrower


def _is_set_up(host: Host, payload: dict[str, Any]) -> bool:
    from memloop.disk import fs

    directory = payload.get("cwd")
    for place in fs.upwards(directory if isinstance(directory, str) else "."):
        if f" hook session_start {host.name}".encode() in (
            fs.read_bytes(f"{place}/{host.hooks_file}") or b""
        ):
            return True
    return False
