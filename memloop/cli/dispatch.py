"""Choose the command, run it, print what it gives back, and turn any failure into one line."""

from __future__ import annotations

import argparse
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

from memloop import __version__, libraries
from memloop.base import MemloopError
from memloop.cli import reading, upkeep, writing
from memloop.cli.arguments import Argument, argument, option, switch
from memloop.cli.command import COMMANDS, Command, Output, UsageError
from memloop.cli.terminal import use_utf8
from memloop.model import Result
from memloop.places.locate import folder_for
from memloop.store import Store
from memloop.text import plain

_GROUPS = (writing, reading, upkeep)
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


def run(arguments: list[str]) -> int:
    use_utf8()
    try:
        command, given = parse(arguments)
        libraries.require("core")
        output = _execute(command, given)
        _show(output, as_json=given.json)
    except UsageError as error:
        parser_of(command.example.split()[0]).error(str(error))
    except MemloopError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as with `| head`; the final flush must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return _fail(output.failure) if output.failure else 0


def _execute(command: Command, given: Namespace) -> Output:
    folder = folder_for(given.directory or ".", user=given.user)
    store = Store(folder, author=given.author, principal=given.principal)
    try:
        return store.run(lambda store: command.run(store, given))
    except (MemloopError, UsageError):
        raise
    except Exception as error:  # the user sees one line, and the log has the rest
        from memloop.safekeeping.local import log_failure

        raise MemloopError(log_failure(folder, error)) from error


def _show(output: Output, *, as_json: bool) -> None:
    if as_json:
        indent = 2 if sys.stdout.isatty() else None
        print(json.dumps(output.data, default=Result.to_dict, ensure_ascii=False, indent=indent))
        for note in output.notes:
            print(f"memloop: {plain.visible(note)}", file=sys.stderr)
    elif output.text:
        print(output.text.removesuffix("\n"))
    sys.stdout.flush()


def _fail(message: str) -> int:
    print(f"memloop: {plain.one_line(plain.visible(message))}", file=sys.stderr)
    return 1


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
    reading_ones += ["rules", "conflicts", "stale", "status"]
    for name in get_close_matches(typed.casefold(), [*COMMANDS, "search"], n=1):
        if name in (*reading_ones, "search"):
            return f"did you mean {name.replace('search', 'recall')!r}?"
    return "`memloop help --all` lists the commands"
