"""Choose the command, and parse its arguments."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Sequence

from memloop import __version__
from memloop.cli import connecting, editing, history, reading, reviewing, saving, upkeep
from memloop.cli.command import COMMANDS, Argument, Command, argument, option, switch

_GROUPS = (saving, editing, reading, history, reviewing, upkeep, connecting)
_DAILY = ("save", "recall", "retract", "undo", "history", "view", "status", "doctor")
_EPILOGUE = """\
`memloop COMMAND --help` explains a command, and `memloop help --all` lists every one.
example:
  memloop save Gotchas '[db] migrations lock the table → run them at night'
"""
_COMMON = (
    switch("--json", "print JSON"),
    switch("--user", "use your own memory, for every project"),
    option("-C", "DIR", "run as if started in DIR", dest="directory", default=None),
    option("--as", "PRINCIPAL", "apply this name's grants", dest="principal"),
)
_LEADING = (
    *_COMMON,
    option("--author", "NAME", "who is writing, or whose entries to find"),
    argument("-h", "show this help", action="store_true", dest="help"),
    switch("--help", "show this help"),
    argument("--version", "show the version", action="version", version=f"memloop {__version__}"),
    argument("command", "what to do", nargs="?", default=""),
    argument("rest", "its arguments", nargs=argparse.REMAINDER),
)


def parse(words: Sequence[str]) -> tuple[Command, argparse.Namespace]:
    """Parse the arguments, and exit with 2 on a mistake in usage, as argparse does."""
    main = _parser(_LEADING, prog="memloop", usage="memloop COMMAND [ARGUMENTS]")
    given = main.parse_args(words)
    name = "recall" if given.command == "search" else given.command
    if given.help or name == "help":
        print(_help(is_whole=not {"--all", "all"}.isdisjoint(given.rest)), end="")
        main.exit(0)
    if not name:
        main.exit(2, _help(is_whole=False))
    if name not in COMMANDS:
        main.exit(2, f"memloop: unknown command {name[:80]!r}; {_hint(name)}\n")
    rest = list(words[len(words) - len(given.rest) :])
    if words[len(words) - len(rest) - 1] == "--":  # argparse drops one that comes first
        rest.insert(0, "--")
    command, parser = COMMANDS[name], parser_of(name)
    if command.takes_any_words:
        known = {"--", "-", "-h", "--help", *flags_of(name)}
        dashed = [word for word in rest if word.startswith("-") and word.split("=")[0] not in known]
        given, others = parser.parse_known_args([w for w in rest if w not in dashed], given)
        given.words += others + dashed
        return command, given
    return command, (parser.parse_args if "--" in rest else parser.parse_intermixed_args)(
        rest, given
    )


def parser_of(name: str) -> argparse.ArgumentParser:
    command = COMMANDS[name]
    parser = _parser([*command.arguments, *_COMMON], prog=f"memloop {name}")
    parser.description = command.summary
    parser.epilog = f"example:\n  memloop {command.example}"
    parser.add_argument("-h", "--help", action="help", help="show this help")
    return parser


def flags_of(name: str) -> set[str]:
    return {each.name for each in (*COMMANDS[name].arguments, *_COMMON) if each.name[0] == "-"}


def _parser(
    arguments: Iterable[Argument], prog: str, usage: str | None = None
) -> argparse.ArgumentParser:
    def formatter(prog: str) -> argparse.HelpFormatter:
        return argparse.RawDescriptionHelpFormatter(prog, width=100)

    parser = argparse.ArgumentParser(
        prog, usage, formatter_class=formatter, allow_abbrev=False, add_help=False
    )
    for each in arguments:
        parser.add_argument(each.name, **each.options)
    return parser


def _in_group(module: str) -> list[str]:
    return [name for name, command in COMMANDS.items() if command.run.__module__ == module]


def _help(*, is_whole: bool) -> str:
    lines = [
        "usage: memloop COMMAND [ARGUMENTS]",
        "",
        "Project memory for coding agents, in plain Markdown.",
    ]
    listed = {"daily use": list(_DAILY)}
    for module in (group.__name__ for group in _GROUPS if is_whole):
        listed[module.rpartition(".")[2]] = [
            name for name in _in_group(module) if name not in _DAILY
        ]
    for heading, names in listed.items():
        lines += ["", f"{heading}:", *(f"  {name:<12}{COMMANDS[name].summary}" for name in names)]
    return "\n".join([*lines, "", _EPILOGUE])


def _hint(typed: str) -> str:
    """Suggest the nearest command, unless it writes: a model would run it without thinking."""
    from difflib import get_close_matches

    reading_ones = _in_group(reading.__name__)
    reading_ones += ["history", "learn", "rules", "conflicts", "stale", "status"]
    for name in get_close_matches(typed.casefold(), [*COMMANDS, "search"], n=1):
        if name in (*reading_ones, "search"):
            return f"did you mean {name.replace('search', 'recall')!r}?"
    return "`memloop help --all` lists the commands"
