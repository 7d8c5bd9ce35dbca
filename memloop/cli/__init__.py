"""The command line. A command loads only its own group and operation."""

from __future__ import annotations

import gc
import sys

from memloop import libraries


def main() -> int:
    libraries.put_on_path()
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"]:  # never through argparse, whose exit code 2 would block a turn
        from memloop.hooks import runner

        runner.main(*arguments[1:3])
    if arguments[:1] == ["job"] and len(arguments) in (3, 4):
        from memloop.hooks import jobs

        jobs.run(*arguments[1:])
        return 0
    gc.set_threshold(50_000)  # parsing a large file makes many objects and no garbage
    from memloop.cli import dispatch

    status = dispatch.run(arguments)
    gc.freeze()  # or else Python would search every loaded module for garbage as it exits
    return status
