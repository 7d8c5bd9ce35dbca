"""The commands that connect a host or an MCP client."""

from __future__ import annotations

import json
import sys
from argparse import Namespace

from memloop import hosts, libraries
from memloop.cli.command import Command, Output, Parser, picked
from memloop.store.store import Store
from memloop.text import plain


class Setup(Command):
    example = "setup codex --dry-run"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument(
            "host",
            choices=[*hosts.NAMES, "mcp", "permissions", "sandbox"],
            help="a host; mcp for any other client; or what Claude Code lets memloop do unasked",
        )
        parser.switch("--dry-run", "only show what would change")
        parser.switch("--remove", "take the set-up back")
        parser.switch("--allow", "for claude: also add the rules that let the model save unasked")

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.setup.plan import set_up

        done = set_up(store.folder, given.host, **picked(given, "dry_run", "remove", "allow"))
        if given.host == "mcp":
            return Output(done, json.dumps(done, indent=2, ensure_ascii=False))
        verb = "Would change" if given.dry_run else "Changed"
        summary = f"{verb} {', '.join(done['files'])}." if done["files"] else "Nothing to change."
        diffs = map(plain.visible, done["files"].values())
        return Output(done, "\n".join([*diffs, summary, *done["notes"]]))


class Serve(Command):
    example = "serve -C ~/src/shop --author assistant"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        libraries.require("mcp")
        from memloop.mcp_server.server import build  # an optional extra

        build(given.directory, given.author, given.principal).run("stdio")
        sys.exit(0)  # stdout belongs to the protocol, so nothing more is printed
