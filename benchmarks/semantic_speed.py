"""What `semantic_notes` adds to each prompt, as a ratio to `python3 -c "import json"`."""

from __future__ import annotations

import argparse

from benchmarks.scratch import LAUNCHER, bullets, print_table, project
from benchmarks.speed import cases, caught_up, measure, timed


def row(size: int, runs: int) -> list[str]:
    with project() as where:
        archive = where / ".claude" / "memory" / "archive.md"
        archive.write_text(f"## Archived Gotchas\n{bullets(size, 'a')}")
        caught_up(where)
        prompt = next(case for case in cases(where) if case.name == "UserPromptSubmit")
        by_words = measure(prompt, where, runs)
        turning_on = timed([LAUNCHER, "config", "semantic_notes", "on"], where)
        return [f"{size:,}", by_words, measure(prompt, where, runs), f"{turning_on:.0f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000], help="entries")
    parser.add_argument("--runs", type=int, default=9)
    given = parser.parse_args()
    with project() as where:
        # The first time installs the libraries and downloads the model.
        timed([LAUNCHER, "config", "semantic_notes", "on"], where)
    rows = [row(size, given.runs) for size in given.sizes]
    print_table(["Entries", "UserPromptSubmit, off", "On", "Turning it on"], rows)


if __name__ == "__main__":
    main()
