"""What was noted about a file as it was read."""

from __future__ import annotations

import json
from collections.abc import Iterable

from memloop.records import Record


class Problem(Record):
    """Something wrong with a file. Reading goes on regardless, and reports it."""

    message: str
    is_unread: bool = False  # the file's content is missing from every result


class Facts(Record):
    problems: tuple[Problem, ...] = ()
    chars: int = 0  # of a file of notes, without its comments
    headings: tuple[str, ...] = ()  # of a file of notes, in order
    text: str = ""  # of the pinned file; what a topic file is about; or a source's globs
    checkpoints: int = 0  # in the personal log
    log_lines: int = 0

    def to_json(self) -> str:
        return json.dumps(vars(self), default=vars)

    @classmethod
    def from_json(cls, text: str) -> Facts:
        data = json.loads(text)
        data["headings"] = tuple(data.get("headings", ()))
        data["problems"] = tuple(Problem(**problem) for problem in data.get("problems", ()))
        return cls(**data)


def joined(several: Iterable[Facts]) -> Facts:
    found = list(several)
    if len(found) == 1:
        return found[0]
    return Facts(
        problems=tuple(problem for facts in found for problem in facts.problems),
        chars=sum(facts.chars for facts in found),
        headings=tuple(heading for facts in found for heading in facts.headings),
        checkpoints=sum(facts.checkpoints for facts in found),
        log_lines=sum(facts.log_lines for facts in found),
        text="\n\n".join(facts.text for facts in found),
    )


def lines_in_log(checkpoint: str) -> int:
    """Count a checkpoint's lines against the log's limit: its text, and a blank line."""
    return checkpoint.count("\n") + 2
