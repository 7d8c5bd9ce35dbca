"""The command line. A command loads only its own operation."""

import gc
import sys

from memloop import libraries
from memloop.base import MemloopError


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
    if arguments[:1] == ["merge-driver"] and len(arguments) == 5:
        return _merge_for_git(*arguments[1:])
    from memloop.cli import dispatch

    status = dispatch.run(arguments)
    gc.freeze()  # or else Python would search every loaded module for garbage as it exits
    return status


def _merge_for_git(base: str, ours: str, theirs: str, path: str) -> int:
    try:
        libraries.require("core")
        from memloop.ops.merge_driver import merge_files

        merge_files(base, ours, theirs, path)
    except (MemloopError, OSError) as error:
        print(f"memloop: git merges {path} by line, since {error}", file=sys.stderr)
        return 1
    return 0
