"""Replay a rule over what a past session did, to see when it would have stopped the agent."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from memloop.hosts.transcripts.base import Action
from memloop.rules import work
from memloop.rules.judge import BASELINE, Files, Judge, Rule
from memloop.rules.triggers import Cue, Trigger
from memloop.state import EDITED, TURN, Log
from memloop.text import failures, shell


class Replay(Files):
    """With no working tree to look at, a shell's edits are its redirections and `sed -i`."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._log = Log("", is_kept=False)
        self._written: dict[str, str] = defaultdict(str)
        self._errors = [failures.as_printed(t.text) for t in rule.triggers if t.cue is Cue.ERROR]
        self._judge = Judge(self._log, self)

    @property
    def times_applied(self) -> int:
        return self._judge.times_applied

    def stops(self, actions: list[Action]) -> Iterator[tuple[Action, bool, list[str]]]:
        """Yield each stop: its action, whether the turn was ending, and how the rule was broken."""
        for _, turn in groupby(actions, key=lambda action: action.turn):
            self._log.note(TURN)
            self._log.note(BASELINE)
            self._written.clear()
            for action in turn:
                if breaches := self._take(action):
                    yield action, False, breaches
            if breaches := self._judge.before_finishing(self._rule, is_continued=False):
                yield action, True, breaches
            self._judge.withdraw_stops()

    def _take(self, action: Action) -> list[str]:
        if action.path:
            self._edit(action.path, action.text)
            return []
        line = shell.commands(action.command)
        breaches = self._judge.before_command(self._rule, line, action.cwd)
        self._judge.withdraw_stops()  # it did run, as a retry would have
        for path in work.written_by(line, action.cwd):
            self._edit(path, action.command)
        if not action.has_failed:
            self._judge.after_success(self._rule, line, action.text)
        elif self._errors and any(map(failures.as_printed(action.text).__contains__, self._errors)):
            self._judge.times_applied += 1
        return breaches

    def _edit(self, path: str, text: str) -> None:
        self._log.note(EDITED, path)
        self._written[path] += f"\n{text}"

    def findings(self, trigger: Trigger, path: str) -> list[str]:
        return trigger.lines_in(self._written[path]) if trigger.cue is Cue.ADDING else [path]
