"""The commands that connect a host or an MCP client."""

from __future__ import annotations

import json
import sys
from argparse import Namespace

from memloop import hosts, libraries
from memloop.cli.command import (
    WRITER,
    Output,
    argument,
    command,
    picked,
    switch,
)
from memloop.store.store import Store
from memloop.text import plain


@command(
    "setup codex --dry-run",
    argument(
        "host",
        "a host; mcp for any other client; or what Claude Code lets memloop do unasked",
        choices=[*hosts.NAMES, "mcp", "permissions", "sandbox"],
    ),
    switch("--dry-run", "only show what would change"),
    switch("--remove", "take the set-up back"),
    switch("--allow", "for claude: also add the rules that let the model save unasked"),
)
def run_setup(store: Store, given: Namespace) -> Output:
    """Connect another host to this project's memory."""
    from memloop.setup.plan import set_up

    done = set_up(store.folder, given.host, **picked(given, "dry_run", "remove", "allow"))
    if given.host == "mcp":
        return Output(done, json.dumps(done, indent=2, ensure_ascii=False))
    verb = "Would change" if given.dry_run else "Changed"
    summary = f"{verb} {', '.join(done['files'])}." if done["files"] else "Nothing to change."
    diffs = map(plain.visible, done["files"].values())
    return Output(done, "\n".join([*diffs, summary, *done["notes"]]))


@command("serve -C ~/src/shop --author assistant", WRITER)
def run_serve(store: Store, given: Namespace) -> Output:
    """Serve the memory over MCP on stdio."""
    libraries.require("mcp")
    from memloop.mcp_server.server import build  # an optional extra

    build(given.directory, given.author, given.principal).run("stdio")
    sys.exit(0)  # stdout belongs to the protocol, so nothing more is printed
