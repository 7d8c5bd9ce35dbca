from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import paint
from memloop.ops.doctor import doctor
from memloop.store.store import Store
from memloop.text import plain

EXAMPLE = "doctor --fix"


def add_arguments(parser: CommandParser) -> None:
    parser.switch("--fix", "repair duplicates, conflict markers, splices and typed secrets")


def run(store: Store, given: Namespace) -> Output:
    found = doctor(store, fix=given.fix)
    lines = [
        *_labelled("fixed", "live", found["fixed"]),
        *_labelled("note", "quiet", found["notes"]),
        *_labelled("problem", "problem", found["problems"]),
    ]
    if found["ok"]:
        return Output(found, "\n".join([*lines, "No problems found."]))
    count = plain.count(len(found["problems"]), "problem")
    return Output(found, "\n".join(lines), failure=f"doctor found {count}; each names its remedy")


def _labelled(label: str, style: str, lines: list[str]) -> list[str]:
    return [f"{paint(style, label.ljust(8))} {plain.visible(line)}" for line in lines]
