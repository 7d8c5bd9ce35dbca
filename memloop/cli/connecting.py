"""The commands that connect a host or an MCP client."""

from __future__ import annotations

import json
import sys
from argparse import Namespace

from memloop import hosts, libraries
from memloop.cli.command import Command, Output, Parser
from memloop.disk import home
from memloop.records import TYPE_CHECKING
from memloop.store.store import Store
from memloop.text import plain

if TYPE_CHECKING:
    from memloop.setup.plan import FileEdit

_PER_MACHINE = "These files name this machine's copy of memloop, so each teammate runs setup too."
_COPIED = (
    "An update deletes the plugin's folder, so they run a copy of it in {}. "
    "Run setup again after an update, to renew that."
)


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
        from memloop.setup import commands, plan

        project = store.folder.project
        names_program = given.host not in ("permissions", "sandbox") and not given.remove
        needs_copy = names_program and commands.is_plugins_copy()
        if needs_copy and not given.dry_run:
            commands.copy_program()
        if given.host == "mcp":
            snippet = {"mcpServers": {"memloop": commands.server(project)}}
            return Output(snippet, json.dumps(snippet, indent=2, ensure_ascii=False))
        notes: list[str] = []
        if given.host in ("permissions", "sandbox"):
            project = store.folder.top
            widen = plan.allow_rules if given.host == "permissions" else plan.sandbox
            edits = widen(store.folder, remove=given.remove)
            if given.host == "sandbox" and not (given.dry_run or given.remove):
                home.make(home.path("user"))  # a sandbox can open only what exists
        else:
            host = hosts.named(given.host)
            edits = plan.plan(project, host, remove=given.remove, allow=given.allow)
            notes = (
                [] if given.remove else [_PER_MACHINE, *host.advice(has_allow_rules=given.allow)]
            )
        if needs_copy:
            notes.append(_COPIED.format(home.path("program")))
        if not given.dry_run:
            plan.carry_out(project, edits)

        data = {"files": {edit.name: edit.diff for edit in edits}, "notes": notes}
        return Output(data, "\n".join([*_describe(edits, is_dry_run=given.dry_run), *notes]))


def _describe(edits: list[FileEdit], *, is_dry_run: bool) -> list[str]:
    if not edits:
        return ["Nothing to change."]
    verb = "Would change" if is_dry_run else "Changed"
    names = ", ".join(edit.name for edit in edits)
    return [*(plain.visible(edit.diff) for edit in edits), f"{verb} {names}."]


class Serve(Command):
    example = "serve -C ~/src/shop --author assistant"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        libraries.require("mcp")
        from memloop.mcp_server.server import build  # an optional extra

        build(given.directory, given.author, given.principal).run("stdio")
        sys.exit(0)  # stdout belongs to the protocol, so nothing more is printed
