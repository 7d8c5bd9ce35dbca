"""The command line. Only the module of the command that was asked for is loaded."""

from __future__ import annotations

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"]:  # before anything else is loaded, and never through argparse, which exits 2
        from memloop.hooks import runner

        runner.main(*[*arguments[1:3], ""][:2])
    if arguments[:1] == ["job"] and len(arguments) == 3:
        from memloop.hooks import background

        background.run(*arguments[1:])
        return 0
    gc.set_threshold(50_000)  # parsing a large file makes many objects and no garbage
    from memloop.cli.dispatch import run

    return run(arguments)
