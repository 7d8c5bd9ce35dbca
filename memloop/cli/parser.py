"""The list of commands, and the parser that chooses among them."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from memloop import __version__, libraries
from memloop.cli.command import Command, Parser
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

# Each group is a module of this package.
GROUPS = {
    "saving": {
        "save": "Add an entry, or a batch of them.",
        "checkpoint": "Add to your personal Checkpoint Log.",
        "done": "Turn a goal into a Completed entry.",
        "capture": "Record the working tree's change, and why.",
    },
    "editing": {
        "edit": "Reword an entry, keeping its id and author.",
        "pin": "Keep entries in every brief.",
        "unpin": "Let pinned entries take their turn again.",
        "compress": "Move what is past its limit to the archive.",
        "archive": "Move entries to the archive.",
        "merge": "Condense entries into one that points to them.",
        "retract": "Withdraw an entry that is wrong.",
        "move": "Change an entry's section, scope or readers, or restore it from the archive.",
        "purge": "Erase an entry from every file, index and journal.",
        "undo": "Take back the last write.",
    },
    "reading": {
        "recall": "Search all of the memory, best match first.",
        "list": "List the live and contested entries, newest first.",
        "show": "Show one entry whole.",
        "trace": "Show an entry's history, in both directions.",
        "related": "List an entry's neighbours, and why each is one.",
        "tags": "List the tags and anchored files, with counts.",
        "changes": "List or search the change log, or sum up a branch.",
        "brief": "Print exactly what a session is given at its start.",
        "bundle": "Write a hand-over note.",
        "view": "Write the memory as one HTML page, and open it.",
    },
    "history": {
        "history": "List, search, show, import or forget past sessions.",
        "learn": "Print what you keep telling the agent, for it to propose rules from.",
    },
    "reviewing": {
        "conflicts": "List the entries that contradict each other.",
        "stale": "List the entries whose code has changed or gone.",
        "confirm": "Record that entries are still true.",
    },
    "upkeep": {
        "init": "Create the memory.",
        "status": "Show sizes, counts and the budget used.",
        "doctor": "Check the install, the hooks and the files.",
        "config": "List, read or change settings.",
        "export": "Write everything as versioned JSON.",
        "import": "Restore a backup, or take over another tool's store.",
    },
    "connecting": {
        "setup": "Connect another host to this project's memory.",
        "serve": "Serve the memory over MCP on stdio.",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
_DAILY = ("save", "recall", "retract", "undo", "history", "view", "status", "doctor")
_ONLY_READING = (*GROUPS["reading"], "history", "learn", "conflicts", "stale", "status", "search")
_COMMAND = "COMMAND"
_EPILOGUE = """\
`memloop COMMAND --help` explains a command, and `memloop help --all` lists every one.

example:
  memloop save Gotchas '[db] migrations lock the table → run them at night'
"""


class CommandParser(Parser):
    """The parser of one command. It is set up only when chosen, as doing so for all is slow."""

    def __init__(self, *, command: str, **options: Any) -> None:
        self._name = command
        self._options = options
        self._is_loaded = False

    def load(self) -> None:
        super().__init__(**self._options)
        self._is_loaded = True
        libraries.require("core")
        self._command = _command_named(self._name)
        self.epilog = f"example:\n  memloop {self._command.example}"
        self.add_argument("-h", "--help", action="help", help="show this help")
        self._command.add_arguments(self)
        self.add_common_options()
        self.set_defaults(run=self._command.run)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        if self._is_loaded:  # on older Pythons, intermixed parsing calls back here
            return super().parse_known_args(args, namespace)
        self.load()
        if self._command.takes_any_words:
            return self._parse_with_any_words(args), []
        if "--" in args:
            return self.parse_args(args), []
        return self.parse_intermixed_args(args), []

    def _parse_with_any_words(self, args: Sequence[str]) -> argparse.Namespace:
        known = {*self.flags, "--"}
        dashed = [word for word in args if _is_dashed(word) and word.split("=")[0] not in known]
        given, others = self.parse_known_args([word for word in args if word not in dashed])
        given.words += others + dashed
        if self._command.needs_words and not given.words:
            self.error("give the words to search for")
        return given  # type: ignore[no-any-return]


class MainParser(Parser):
    def __init__(self) -> None:
        super().__init__(prog="memloop", usage="memloop COMMAND [ARGUMENTS]", exit_on_error=False)
        self.add_argument("-h", "--help", action="help")
        self.add_argument("--version", action="version", version=f"memloop {__version__}")
        _add_leading_options(self)
        commands = self.add_subparsers(prog="memloop", metavar=_COMMAND, parser_class=CommandParser)
        self.commands = {
            name: commands.add_parser(name, command=name, description=summary)
            for name, summary in COMMANDS.items()
        }
        commands.add_parser("search", command="recall", description=COMMANDS["recall"])

    def format_help(self, *, is_whole: bool = False) -> str:
        lines = [self.format_usage(), "Project memory for coding agents, in plain Markdown."]
        listed = {"daily use": list(_DAILY)}
        for group, commands in GROUPS.items() if is_whole else ():
            listed[group] = [name for name in commands if name not in _DAILY]
        for heading, names in listed.items():
            if names:
                lines += ["", f"{heading}:", *(f"  {name:<12}{COMMANDS[name]}" for name in names)]
        return "\n".join([*lines, "", _EPILOGUE])

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Parse the arguments, and exit with 2 on a mistake in usage, as argparse does."""
        try:
            given = self.parse_args(arguments)
        except argparse.ArgumentError as error:
            if error.argument_name != _COMMAND:
                self.error(str(error))
            typed = _typed_command(arguments)
            if typed == "help":
                print(self.format_help(is_whole=not {"--all", "all"}.isdisjoint(arguments)), end="")
                self.exit(0)
            self.exit(2, f"memloop: unknown command {typed[:80]!r}; {_hint(typed)}\n")
        if "run" not in given:
            self.exit(2, self.format_help())
        return given


def _hint(typed: str) -> str:
    """Suggest the nearest command, unless it writes: a model would run it without thinking."""
    from difflib import get_close_matches

    nearest = get_close_matches(typed.casefold(), [*COMMANDS, "search"], n=1)
    if nearest and nearest[0] in _ONLY_READING:
        return f"did you mean {nearest[0].replace('search', 'recall')!r}?"
    return "`memloop help --all` lists the commands"


def _command_named(name: str) -> Command:
    group = next(group for group, commands in GROUPS.items() if name in commands)
    module = __import__(f"memloop.cli.{group}", fromlist=[name.title()])
    command: Command = getattr(module, name.title())()
    return command


def _is_dashed(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _add_leading_options(parser: Parser) -> None:
    parser.add_common_options()
    parser.option("--author", "NAME", "who is writing, or whose entries to find")
    parser.set_defaults(json=False, user=False, directory=None, principal="")


def _typed_command(arguments: Sequence[str]) -> str:
    parser = Parser()
    _add_leading_options(parser)
    parser.add_argument("command")
    return str(parser.parse_known_args(arguments)[0].command)
