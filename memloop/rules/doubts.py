"""Warn of trigger lines that will never fire, or that will fire all the time."""

import difflib
import re
from collections.abc import Iterable, Iterator

from memloop.model import Entry
from memloop.rules import matching
from memloop.rules.triggers import Cue, Trigger, labelled_lines, split
from memloop.text import plain, shell, vocabulary, words

_LIKENESS = 0.75  # of a label to the one that was meant
_OTHER_WORDINGS = {
    **dict.fromkeys(["if error", "when error", "on failure", "on fail"], Cue.ERROR),
    **dict.fromkeys(["before", "before command", "before executing", "when running"], Cue.COMMAND),
    **dict.fromkeys(["applies to", "applies if", "use when", "when applies"], Cue.PROMPT),
}
_CONSTANT_COMMANDS = frozenset("cd ls cat echo grep rg sed find git".split())
_PROSE = frozenset("a an any the anything command commands without when or".split())


def warnings(entries: Iterable[Entry]) -> list[str]:
    return [
        f"{entry.id}: {doubt}."
        for entry in entries
        for doubt in [*_on_labels(entry.text), *filter(None, map(_on_trigger, entry.triggers))]
    ]


def _on_trigger(trigger: Trigger) -> str:
    tokens, line = words.tokens(trigger.text), f"`{plain.inline(trigger.line, 80)}`"
    is_vague = len(tokens) <= 2 and all(t in vocabulary.BOILERPLATE or len(t) < 3 for t in tokens)
    if trigger.cue is Cue.ERROR and is_vague:
        return f"{line} is too common: most failures have it; quote more of the error"
    if trigger.cue is Cue.COMMAND and trigger.text in _CONSTANT_COMMANDS and not trigger.unless:
        return f"{line} is too common: it will stop a command in nearly every session; add a word"
    for text in filter(None, [matching.command_of(trigger), *trigger.needs]):
        commands = shell.commands(text)
        if not commands or _PROSE.intersection(text.lower().split()) or "*" in commands[0].program:
            return f"{line} names no command that could match; put one in backticks, as it is typed"
    if trigger.within and not (trigger.needs or trigger.cue is Cue.ADDING):
        return f"{line}: `in` limits only `needs` and `on adding:`, so it does nothing here"
    return ""


def _on_labels(text: str) -> Iterator[str]:
    if text.lower().startswith(tuple(f"{cue}:" for cue in Cue)):
        yield "a trigger does nothing as an entry of its own; indent it under the one it is for"
    elif re.search(
        r"(?i)(?:before running|on error|on adding|on editing): `", text.partition("\n")[0]
    ):
        yield "a trigger does nothing in the first line; give it a line of its own"
    for _, label, value in labelled_lines(text):
        if label in list(Cue):
            if not split(f"rule\n{label}: {value}")[1]:
                lacking = "`needs` and a command" if label == Cue.FINISHING else "its text"
                yield f"`{label}:` lacks {lacking}, so it does nothing"
        elif meant := _meant_by(label):
            yield f"`{label}:` is not a trigger; if it is misspelt, write `{meant}:`"


def _meant_by(label: str) -> str:
    close = difflib.get_close_matches(label, list(map(str, Cue)), 1, _LIKENESS)
    return close[0] if close else _OTHER_WORDINGS.get(label, "")
