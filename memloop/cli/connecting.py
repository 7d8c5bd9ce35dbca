"""The commands that reach beyond the terminal: other hosts, MCP and the page."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace

from memloop import libraries
from memloop.cli.command import Output, argument, command, flag, option
from memloop.cli.writing import AUTHOR
from memloop.store.store import Store
from memloop.text import plain


@command(
    "setup codex --dry-run",
    argument(
        "host",
        "the host to set up, or mcp for any other client",
        choices=["claude", "codex", "cursor", "gemini", "mcp"],
    ),
    flag("--dry-run", "only show what would change"),
    flag("--remove", "take the set-up back"),
    flag("--allow", "for claude: also add the rules that let the model save without asking"),
)
def setup(store: Store, given: Namespace) -> Output:
    """Connect another host to this project's memory."""
    from memloop.hosts import catalogue, setup

    if given.host == "mcp":
        snippet = {"mcpServers": {"memloop": catalogue.server(store.folder.project)}}
        return Output(snippet, json.dumps(snippet, indent=2, ensure_ascii=False))
    edits = setup.plan(store.folder.project, given.host, remove=given.remove, allow=given.allow)
    if not given.dry_run:
        setup.carry_out(store.folder.project, edits)
    names = ", ".join(edit.name for edit in edits)
    lines = [
        *(plain.visible(edit.diff) for edit in edits),
        f"{'Would change' if given.dry_run else 'Changed'} {names}." if edits else "Nothing to change.",
    ]
    notes = [] if given.remove else catalogue.advice(given.host, allow=given.allow)
    return Output({"files": {edit.name: edit.diff for edit in edits}, "notes": notes}, "\n".join(lines + notes))


@command("serve -C ~/src/shop --author assistant", AUTHOR)
def serve(store: Store, given: Namespace) -> Output:
    """Serve the memory over MCP on stdio."""
    libraries.provide("mcp")
    from memloop.mcp_server import build

    build(given.directory, given.by, given.principal).run("stdio")
    sys.exit(0)  # stdout belongs to the protocol, so nothing more is printed


@command(
    "view --no-open",
    option("--output", "PATH", "where to write it (default: in .local/, as it holds personal entries)"),
    flag("--no-open", "write it without opening a browser"),
)
def view(store: Store, given: Namespace) -> Output:
    """Write the memory as one HTML page, and open it."""
    from memloop.viewer import page

    path = page.write(store, os.path.join(store.folder.start, given.output) if given.output else "")
    if not given.no_open and not given.json:
        page.open_in_browser(path)
    return Output({"path": path}, f"Wrote {path}")
