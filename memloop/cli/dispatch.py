"""Run one command, print what it gives back, and turn any failure into one line."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace

from memloop import libraries
from memloop.cli import parser, terminal
from memloop.cli.command import Command, Output, UsageError
from memloop.errors import MemloopError
from memloop.places.locate import folder_for
from memloop.results import Result
from memloop.store.store import Store
from memloop.text import plain


def run(arguments: list[str]) -> int:
    terminal.use_utf8()
    try:
        command, given = parser.parse(arguments)
        libraries.require("core")
        output = _execute(command, given)
        _show(output, as_json=given.json)
    except UsageError as error:
        parser.parser_of(command.example.split()[0]).error(str(error))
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
