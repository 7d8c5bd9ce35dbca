"""What a command gives back."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.cli.terminal import paint
from memloop.records import Record
from memloop.results import Result, Results
from memloop.wording import report


class Output(Record):
    data: object  # for --json
    text: str
    notes: Sequence[str] = ()  # for stderr with --json; `text` has them already
    failure: str = ""  # why to exit with 1


def written(verb: str, results: Result | Results) -> Output:
    return Output(results, report.receipt(verb, results, paint), results.notes)


def listed(results: Results, nothing: str) -> Output:
    return Output(results, report.listing(results, nothing, paint))


def as_text(text: str) -> Output:
    return Output({"text": text}, text)
