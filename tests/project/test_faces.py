"""The library's methods are the reference: the CLI and the MCP tools offer the same options."""

import inspect

import pytest

from memloop import Memory
from memloop.cli.dispatch import COMMANDS, parser_of
from memloop.mcp_server import tools

METHODS = sorted(name for name in vars(Memory) if name[0] != "_" and name != "open")

# A method is reached through the command, and the tool, of its own name, unless it is here.
COMMAND_OF = {
    "save_batch": "save",
    "settings": "config",
    "configure": "config",
    "import_from": "import",
    "patch": "show",
    "rules_try": "rules",
    "pull_request": "changes",
    **dict.fromkeys(["history_show", "history_import", "history_forget"], "history"),
}
TOOL_OF = {
    "history_show": "history",
    "rules_try": "rules",
    **dict.fromkeys(["retract", "confirm", "done", "archive", "merge", "move"], "revise"),
    **dict.fromkeys(["edit", "pin", "unpin"], "revise"),
    **dict.fromkeys(["trace", "related", "patch"], "show"),
    **dict.fromkeys(["conflicts", "stale"], "review"),
    "list": "recall",
    "pull_request": "changes",
}
NOT_FOR_A_MODEL = {
    *("init", "settings", "configure", "status", "doctor", "tags"),
    *("save_batch", "purge", "export", "import_from", "history_import", "history_forget"),
}

# An option has its own name in each face, unless it is here. None: that face does without it.
IN_THE_CLI = {
    "progress": None,
    "markdown": None,
    "query": "words",
    "name": "words",
    "value": "words",
}
AMONG_THE_WORDS = {"history": {"id", "ids", "path"}, "rules": {"text"}}
IN_MCP = {"progress": None, "semantic": None, "no_secret": None, "tags": "tag", "id": "ids"}
IN_MCP_TOOL = {
    "save": {"author": None},
    "revise": {"reason": "text", "outcome": "text"},
    "history": {"budget": None},
}

# The CLI's own: they shape its output, or are the same for every command.
ONLY_IN_THE_CLI = {"run", "author", "explain", "check", "patch", "path", "words"}


def options(method):
    return set(inspect.signature(getattr(Memory, method)).parameters) - {"store"}


def command_options(command):
    parser = parser_of(command)
    common = {"help", "json", "user", "directory", "principal"}
    return {action.dest for action in parser._actions} - common


def missing(wanted, offered, other_names):
    names = {other_names.get(name, name) for name in wanted - offered}
    return names - offered - {None}


@pytest.mark.parametrize("method", METHODS)
def test_the_cli_offers_every_option(method):
    command = COMMAND_OF.get(method, method)
    offered = command_options(command) | AMONG_THE_WORDS.get(command, set())
    assert missing(options(method), offered, IN_THE_CLI) == set()


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"setup", "serve", "view"}))
def test_the_library_offers_every_flag(command):
    methods = [method for method in METHODS if COMMAND_OF.get(method, method) == command]
    offered = {IN_THE_CLI.get(name, name) for method in methods for name in options(method)}
    assert methods
    ways_to_give_text = {"file"} if command == "save" else set()
    assert command_options(command) - offered - ONLY_IN_THE_CLI - ways_to_give_text == set()


@pytest.mark.parametrize("method", sorted(set(METHODS) - NOT_FOR_A_MODEL))
def test_mcp_offers_every_option(method):
    tool = getattr(tools, TOOL_OF.get(method, method))
    assert tool in tools.READING + tools.WRITING
    offered = set(inspect.signature(tool).parameters)
    other_names = {**IN_MCP, **IN_MCP_TOOL.get(tool.__name__, {})}
    assert missing(options(method), offered, other_names) == set()
