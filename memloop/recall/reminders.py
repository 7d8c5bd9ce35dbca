"""Find the entries that ask to be given before a command runs, or when an error is printed."""

from __future__ import annotations

from memloop.index.tables import Term
from memloop.model.entry import Entry, Status
from memloop.model.triggers import Cue, Trigger
from memloop.recall.notes import WORTH_GIVING, Note
from memloop.store.store import Store
from memloop.text import plain, shell
from memloop.text.shell import Command

_ENOUGH = 200_000  # characters from each end of an output


def for_error(store: Store, output: str) -> list[Note]:
    """List the entries whose `on error:` text is in an output, the longest text first."""
    if len(output) > 2 * _ENOUGH:
        output = f"{output[:_ENOUGH]}\n{output[-_ENOUGH:]}"
    printed = plain.one_line(plain.visible(output)).casefold()
    found = []
    for each in [store, *store.above()]:
        for text in filter(printed.__contains__, each.index.term_values(Term.ERROR)):
            entries = each.index.having(Term.ERROR, [text], WORTH_GIVING)
            found += [(len(text), Note(each, entry)) for entry in entries]
    return [note for _, note in sorted(found, key=lambda pair: -pair[0])]


def for_command(store: Store, line: str) -> list[Note]:
    """List the entries that ask to stop one of a line's commands. A contested one may not."""
    commands = shell.commands(line)
    found = []
    for each in [store, *store.above()]:
        known = each.index.term_values(Term.COMMAND)
        texts = [text for text in known if any(command.starts_with(text) for command in commands)]
        for entry in each.index.having(Term.COMMAND, texts, WORTH_GIVING):
            if entry.status is not Status.CONTESTED and stopping_trigger(entry, commands):
                found.append(Note(each, entry))
    return found


def stopping_trigger(entry: Entry, commands: list[Command]) -> Trigger | None:
    for trigger in entry.triggers:
        for command in commands if trigger.cue is Cue.COMMAND else ():
            if command.starts_with(trigger.text) and not any(map(command.has, trigger.unless)):
                return trigger
    return None
