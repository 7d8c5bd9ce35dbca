"""Parse the arguments, run one command, and turn any failure into one line."""

from __future__ import annotations

import argparse
import json
import os
import sys

from memloop import __version__
from memloop.cli import terminal
from memloop.cli.command import GROUPS, Command, Output, find
from memloop.disk.folder import Folder
from memloop.disk.local import log_failure
from memloop.errors import MemloopError, unknown
from memloop.format.entry import Entry
from memloop.store.store import Store
from memloop.text import plain

_TAKES_A_VALUE = ("-C", "--as", "--author")
_COMMON = "Every command takes --json, -C DIR and --as PRINCIPAL. `memloop COMMAND --help` has an example."


def run(arguments: list[str]) -> int:
    terminal.use_utf8()
    at = next(
        (i for i, a in enumerate(arguments) if a[:1] != "-" and arguments[max(i - 1, 0)] not in _TAKES_A_VALUE), None
    )
    if at is None or arguments[at] == "help":
        asked = at is not None or {"-h", "--help", "--version"} & set(arguments)
        print(
            f"memloop {__version__}" if "--version" in arguments else _overview(),
            file=sys.stdout if asked else sys.stderr,
        )
        return 0 if asked else 2
    name = arguments[at]
    if not (command := find(name)):
        return _fail(str(unknown("command", name, " ".join(GROUPS.values()).split())), 2)
    try:
        return _execute(command, _parse(name, command, arguments[:at] + arguments[at + 1 :]))
    except MemloopError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as with `| head`; the final flush must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _execute(command: Command, given: argparse.Namespace) -> int:
    store = Store(Folder(given.directory or "."), author=given.by, principal=given.principal)
    try:
        output = store.run(lambda store: command.handler(store, given))
    except MemloopError:
        raise
    except Exception as error:  # the boundary: the user sees one line, and the log has the rest
        raise MemloopError(log_failure(store.folder, error)) from error
    _show(output, as_json=given.json)
    return _fail(output.failure) if output.failure else 0


def _show(output: Output, *, as_json: bool) -> None:
    if as_json:
        print(
            json.dumps(
                output.data, default=Entry.to_dict, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None
            )
        )
        for note in output.notes:
            print(f"memloop: {plain.visible(note)}", file=sys.stderr)
    elif output.text:
        print(output.text.removesuffix("\n"))
    sys.stdout.flush()


def _parse(name: str, command: Command, arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        f"memloop {name}",
        description=command.summary,
        epilog=f"example:\n  {command.example}",
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
    parser.set_defaults(by="")
    for names, options in command.arguments:
        parser.add_argument(*names, **options)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("-C", dest="directory", metavar="DIR", help="run as if started in DIR")
    parser.add_argument("--as", dest="principal", metavar="PRINCIPAL", default="", help="apply this name's grants")
    if name != "recall":
        return parser.parse_intermixed_args(arguments) if "--" not in arguments else parser.parse_args(arguments)
    # What looks like an unknown option, such as `--force` or `-Cfoo`, is something to search for.
    known = {option for action in parser._actions for option in action.option_strings} | {"--"}
    dashed = [a for a in arguments if a.startswith("-") and a.partition("=")[0] not in known]
    given, others = parser.parse_known_args([a for a in arguments if a not in dashed])
    given.words += others + dashed
    if not given.words:
        parser.error("give the words to search for")
    return given


def _overview() -> str:
    lines = ["usage: memloop COMMAND [ARGUMENTS]", "", "Project memory for coding agents, in plain Markdown."]
    for group, names in GROUPS.items():
        commands = {name: find(name) for name in names.split()}
        lines += ["", f"{group}:", *(f"  {name:<12}{c.summary}" for name, c in commands.items() if c)]
    return "\n".join(
        [
            *lines,
            "",
            _COMMON,
            "",
            "example:",
            "  memloop save Gotchas '[db] migrations lock the table → run them at night'",
        ]
    )


def _fail(message: str, code: int = 1) -> int:
    print(f"memloop: {plain.one_line(plain.visible(message))}", file=sys.stderr)
    return code
