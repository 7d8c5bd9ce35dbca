"""Warn of trigger lines that will never fire, or that will fire all the time."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from functools import cached_property

from memloop.history import upkeep
from memloop.history.records import History
from memloop.model.entry import Entry
from memloop.model.triggers import Cue, Trigger, labelled_lines
from memloop.search import sessions
from memloop.search.query import Query
from memloop.store.store import Store
from memloop.text import plain, shell, vocabulary, words

_LIKENESS = 0.75  # of a label to the one that was meant
_OTHER_WORDINGS = {
    **dict.fromkeys(["if error", "when error", "on failure", "on fail"], Cue.ERROR),
    **dict.fromkeys(["before", "before command", "before executing", "when running"], Cue.COMMAND),
    **dict.fromkeys(["applies to", "applies if", "use when", "when applies"], Cue.PROMPT),
}
_LATEST_FAILURES = 300
_FEWEST_FAILURES = 10
_TOO_COMMON = 0.25
_CONSTANT_COMMANDS = frozenset("cd ls cat echo grep rg sed find git".split())


def warnings(store: Store, entries: Iterable[Entry]) -> list[str]:
    past = _Past(store)
    found = []
    for entry in entries:
        doubts = [*_on_labels(entry.text), *filter(None, map(past.doubt_about, entry.triggers))]
        found += [f"{entry.id}: {doubt}." for doubt in doubts]
    return found


def _on_labels(text: str) -> Iterator[str]:
    if text.lower().startswith(tuple(f"{cue}:" for cue in Cue)):
        yield "a trigger does nothing as an entry of its own; indent it under the one it is for"
    for _, label, value in labelled_lines(text):
        if label in list(Cue):
            if not value.strip("` "):
                yield f"`{label}:` has nothing after it, so it does nothing"
        elif meant := _meant_by(label):
            yield f"`{label}:` is not a trigger; if it is misspelt, write `{meant}:`"


def _meant_by(label: str) -> str:
    close = difflib.get_close_matches(label, list(map(str, Cue)), 1, _LIKENESS)
    return close[0] if close else _OTHER_WORDINGS.get(label, "")


class _Past:
    """What this project's history says about how often a trigger would fire."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def doubt_about(self, trigger: Trigger) -> str:
        checks = {Cue.ERROR: self._on_error, Cue.COMMAND: _on_command, Cue.PROMPT: self._on_phrase}
        doubt = checks[trigger.cue](trigger.text)
        return doubt and f"`{trigger.cue}: {plain.inline(trigger.text, 60)}` {doubt}"

    def _on_error(self, text: str) -> str:
        wanted = plain.one_line(text).casefold()
        count = sum(wanted in failure for failure in self._failures)
        if count >= _TOO_COMMON * len(self._failures) >= _TOO_COMMON * _FEWEST_FAILURES:
            return (
                f"is too common: {count} of the last {len(self._failures)} failures here have it; "
                "quote more of the error"
            )
        tokens = words.tokens(text)
        if len(tokens) <= 2 and all(t in vocabulary.BOILERPLATE or len(t) < 3 for t in tokens):
            return "is too common: most failures have it; quote more of the error"
        return ""

    def _on_phrase(self, text: str) -> str:
        with upkeep.index_as_it_is(History(self._store.folder)) as db:
            shares = sessions.share_of_prompts(db, Query(text).terms) if db else {}
        if shares and min(shares.values()) >= _TOO_COMMON / 2:
            return "is too common: it has only words that many of your prompts have"
        return ""

    @cached_property
    def _failures(self) -> list[str]:
        if not self._store.uses_history:
            return []
        with upkeep.index_of(History(self._store.folder)) as db:
            found = sessions.latest_failures(db, _LATEST_FAILURES)
        return [plain.one_line(text).casefold() for text in found]


def _on_command(text: str) -> str:
    commands = shell.commands(text)
    if not commands:
        return "names no command, so it does nothing"
    if text.strip() in _CONSTANT_COMMANDS:
        return "is too common: it will stop a command in nearly every session; add a word"
    return ""
