"""The argument parser, with a subparser for each command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from memloop import __version__, libraries
from memloop.cli.catalogue import COMMANDS, GROUPS
from memloop.errors import unknown
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

_COMMAND = "COMMAND"
_EPILOGUE = """\
Every command takes --json, --user, -C DIR and --as PRINCIPAL. `memloop COMMAND --help` has more.

example:
  memloop save Gotchas '[db] migrations lock the table → run them at night'
"""


class Parser(argparse.ArgumentParser):
    """With shorter ways to declare the usual kinds of option."""

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=_formatter, allow_abbrev=False, add_help=False, **options)
        self.flags: set[str] = set()

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        action = super().add_argument(*names, **options)
        self.flags.update(action.option_strings)
        return action

    def option(self, flag: str, metavar: str, help: str, **options: Any) -> None:
        options.setdefault("default", "")
        self.add_argument(flag, metavar=metavar, help=help, **options)

    def repeated(self, flag: str, metavar: str, help: str, dest: str) -> None:
        self.option(flag, metavar, f"{help} (repeatable)", action="append", default=[], dest=dest)

    def switch(self, flag: str, help: str, **options: Any) -> None:
        self.add_argument(flag, action="store_true", help=help, **options)

    def shared(self, flag: str, metavar: str, help: str, **options: Any) -> None:
        """An option that may also come before the command, where its default is."""
        self.option(flag, metavar, help, default=argparse.SUPPRESS, **options)

    def add_common_options(self) -> None:
        self.switch("--json", "print JSON", default=argparse.SUPPRESS)
        self.switch("--user", "use your own memory, for every project", default=argparse.SUPPRESS)
        self.shared("-C", "DIR", "run as if started in DIR", dest="directory")
        self.shared("--as", "PRINCIPAL", "apply this name's grants", dest="principal")


class CommandParser(Parser):
    """It is set up, from its command's module, only when chosen: doing so for all is slow."""

    def __init__(self, *, command: str, **options: Any) -> None:
        self.takes_any_words = False  # even those that look like options, such as `--force`
        self.needs_words = False
        self._command = command
        self._options = options
        self._is_loaded = False

    def load(self) -> None:
        super().__init__(**self._options)
        self._is_loaded = True
        libraries.require("core")
        module = __import__(f"memloop.cli.commands.{self._command}", fromlist=["run"])
        self.epilog = f"example:\n  memloop {module.EXAMPLE}"
        self.add_argument("-h", "--help", action="help", help="show this help")
        module.add_arguments(self)
        self.add_common_options()
        self.set_defaults(run=module.run)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        if self._is_loaded:  # on older Pythons, intermixed parsing calls back here
            return super().parse_known_args(args, namespace)
        self.load()
        if self.takes_any_words:
            return self._parse_with_any_words(args), []
        if "--" in args:
            return self.parse_args(args), []
        return self.parse_intermixed_args(args), []

    def _parse_with_any_words(self, args: Sequence[str]) -> argparse.Namespace:
        known = {*self.flags, "--"}
        dashed = [word for word in args if _is_dashed(word) and word.split("=")[0] not in known]
        given, others = self.parse_known_args([word for word in args if word not in dashed])
        given.words += others + dashed
        if self.needs_words and not given.words:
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

    def format_help(self) -> str:
        lines = [self.format_usage(), "Project memory for coding agents, in plain Markdown."]
        for group, commands in GROUPS.items():
            lines += ["", f"{group}:"]
            lines += [f"  {name:<12}{summary}" for name, summary in commands.items()]
        return "\n".join([*lines, "", _EPILOGUE])

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Exits with 2 on a mistake in usage, as argparse does."""
        try:
            given = self.parse_args(arguments)
        except argparse.ArgumentError as error:
            if error.argument_name != _COMMAND:
                self.error(str(error))
            typed = _typed_command(arguments)
            if typed == "help":
                self.print_help()
                self.exit(0)
            self.exit(2, f"memloop: {unknown('command', typed, COMMANDS)}\n")
        if "run" not in given:
            self.exit(2, self.format_help())
        return given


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


def _formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.RawDescriptionHelpFormatter(prog, width=100)
