"""Replay real sessions against rules, and count the violations that are stopped, and the stops.

REAL has `actions.jsonl`, with `violates` where the person then corrected the agent, and
`rules.jsonl`, whose `checks` are put into trigger lines here.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.recall import read
from benchmarks.scratch import print_table
from memloop.hosts.transcripts.base import Action
from memloop.rules.judge import Rule
from memloop.rules.replay import Replay
from memloop.rules.triggers import Cue, split

Row = dict[str, Any]
_ROOT = "/project"
_LINT = "lint\n- before running: `git commit` needs `mise run lint` in `*.go`"


def trigger_lines(check: Row) -> Iterator[str]:
    """Put a check into trigger lines, if it can be said in them."""
    files = " or ".join(f"`{glob}`" for glob in check.get("edits") or check.get("glob", []))
    if "needs" in check:
        when = f"running: `{check['command'][0]}`" if "command" in check else "finishing:"
        yield f"- before {when} needs `{check['needs'][0]}` in {files}"
    elif check["kind"] == "edit" and "contains" in check:
        yield from (f"- on adding: `{text}` in {files}" for text in check["contains"])
    elif check["kind"] == "edit":
        yield f"- on editing: {files}"


def as_rule(row: Row) -> Rule:
    lines = [line for check in row["checks"] for line in trigger_lines(check)]
    triggers = split("\n".join(["rule", *lines]) if lines else row["text"])[1]
    return Rule(row["rule"], tuple(each for each in triggers if each.cue is not Cue.PROMPT), _ROOT)


def as_actions(rows: list[Row]) -> list[Action]:
    """Make an action of each row. Its time is the row's place, so that a stop can be traced."""
    actions, turn = [], 0
    for at, row in enumerate(rows):
        is_edit = row["tool"] in ("Edit", "Write") and not row.get("failed")
        path = str(Path(_ROOT, row["path"])) if is_edit else ""
        command, added = row.get("command", ""), row.get("added", "")
        actions.append(Action(turn, _ROOT, str(at), command, path, added, bool(row.get("failed"))))
        turn += row["tool"] == "turn_end"
    return actions


def score(rules: list[Rule], sessions: list[list[Row]]) -> list[str]:
    """A violation is stopped if its rule stops that call, or a later one of the same turn."""
    stops, corrections, stopped = 0, set(), set()
    for rows in sessions:
        actions = as_actions(rows)
        for rule in rules:
            places = [int(action.time) for action, _, _ in Replay(rule).stops(actions)]
            stops += len(places)
            for at, row in enumerate(rows):
                if row.get("violates") == rule.id:
                    corrections.add(row["correction"])
                    if any(n >= at and actions[n].turn == actions[at].turn for n in places):
                        stopped.add(row["correction"])
    return [f"{len(stopped)} of {len(corrections)}", f"{100 * stops / len(sessions):.0f}"]


def commits(rows: list[Row]) -> Iterator[tuple[int, bool]]:
    """Yield each commit, and whether lint was due. This shares no code with the triggers."""
    is_due = False
    for at, row in enumerate(rows):
        line = row.get("command", "").partition("<<")[0]
        if commit := re.search(r"\bgit (?:-[Cc] \S+ )*commit\b", line):
            yield at, is_due and "mise run lint" not in line[: commit.start()]
        if not row.get("failed"):
            is_due &= "mise run lint" not in line
            is_due |= row["tool"] in ("Edit", "Write") and row["path"].endswith(".go")


def lint(sessions: list[list[Row]]) -> str:
    stopped: dict[bool, list[bool]] = {True: [], False: []}
    for rows in sessions:
        replay = Replay(Rule("lint", split(_LINT)[1], _ROOT))
        places = {int(action.time) for action, _, _ in replay.stops(as_actions(rows))}
        for at, is_due in commits(rows):
            stopped[is_due].append(at in places)
    due, others = (f"{sum(each)} of {len(each)}" for each in stopped.values())
    return f"The lint rule stops {due} commits that were due, and {others} others."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    folder = parser.parse_args().real
    actions, rules = read(folder / "actions.jsonl"), read(folder / "rules.jsonl")
    sessions = [list(rows) for _, rows in groupby(actions, key=lambda row: row["session"])]
    table = []
    for name, is_blind in [("Written blind", True), ("Written after the mistake", False)]:
        chosen = [as_rule(row) for row in rules if row["blind"] == is_blind]
        with_triggers = sum(bool(rule.triggers) for rule in chosen)
        table.append([name, f"{with_triggers} of {len(chosen)}", *score(chosen, sessions)])
    print_table(["Rules", "With a trigger", "Violations stopped", "Stops in 100 sessions"], table)
    print(f"\n{lint(sessions)}")


if __name__ == "__main__":
    main()
