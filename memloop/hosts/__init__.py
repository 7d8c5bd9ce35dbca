"""One module for each agent host. Each has a `HOST`, which says how it differs from `base.Host`."""

from __future__ import annotations

from memloop.hosts.base import Host

NAMES = ("claude", "codex", "cursor", "gemini")


def named(name: str) -> Host:
    """A hook must not fail on a name that it does not know, so that is taken as Claude Code."""
    module = name if name in NAMES else "claude"
    host: Host = __import__(f"memloop.hosts.{module}", fromlist=["HOST"]).HOST
    return host
