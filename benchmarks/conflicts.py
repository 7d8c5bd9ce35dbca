"""How many plain contradictions are marked contested, and how many look-alikes are by mistake.

The pairs are model-written and model-labelled, without sight of the rules. The true ones are
negations, opposites, differing values and reversed choices in equal parts, and about a third are
reworded. The rules were developed on `conflicts-dev`, and `conflicts-test` was held out.
"""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from pathlib import Path

from benchmarks.scratch import print_table, project
from memloop import Memory

DATA = Path(__file__).parent / "data"


def flagged(pairs: list[tuple[str, str]]) -> list[bool]:
    """Through the real store. Each pair has a scope of its own, so that pairs do not meet."""
    with project() as where:
        memory = Memory.open(where)
        lines = [
            f"- {text} <!-- scope:pair{n} -->" for n, pair in enumerate(pairs) for text in pair
        ]
        memory.save_batch("\n".join(["## Gotchas", *lines]))
        contested = {entry.scope for entry in memory.conflicts()}
    return [f"pair{n}" in contested for n in range(len(pairs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", type=Path, nargs="*", default=sorted(DATA.glob("conflicts-*.jsonl"))
    )
    parser.add_argument(
        "--errors", action="store_true", help="list the pairs that were judged wrongly"
    )
    given = parser.parse_args()
    rows = []
    for path in given.sets:
        cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        groups = defaultdict(list)
        for case, found in zip(cases, flagged([(case["a"], case["b"]) for case in cases])):
            groups[case["conflict"], True].append(found)
            groups[case["conflict"], False] += [found] * (case["language"] != "en")
            if given.errors and found != case["conflict"]:
                print("missed:" if case["conflict"] else "false alarm:", case["a"], "/", case["b"])
        order = [(True, True), (False, True), (True, False), (False, False)]
        rows.append([path.stem, *(f"{sum(groups[key])} of {len(groups[key])}" for key in order)])
    print_table(
        ["Set", "Caught", "False alarms", "Caught, not English", "False alarms, not English"], rows
    )


if __name__ == "__main__":
    main()
