"""Compare the command that a trigger names with those of a shell line."""

import re
from functools import lru_cache
from itertools import takewhile

from memloop.rules.triggers import Cue, Trigger
from memloop.text import shell
from memloop.text.shell import Command, Words

_TAKE_A_MESSAGE = ("-m", "-am", "--message", "--title", "-t", "--body", "-b", "--description")
_SHORT_FLAGS = r"-[A-Za-z]{1,4}"
_parsed = lru_cache(maxsize=None)(shell.commands)


def keys_of_line(line: list[Command]) -> set[str]:
    """Return enough of a line to tell quickly that most triggers do not match it."""
    found = set()
    for form in (form for command in line for form in command.forms):
        program = shell.program_in(form)
        found.update([program, "-", *(f"{program} {word}" for word in form[1:] if len(word) < 99)])
    return found


def command_of(trigger: Trigger) -> str:
    """Return the command that a trigger comes before, if any."""
    if trigger.cue in (Cue.ADDING, Cue.EDITING):
        return "git commit"
    return trigger.text if trigger.cue is Cue.COMMAND else ""


def keys_of(trigger: Trigger) -> list[str]:
    """List the keys of which a line has one, if the trigger bears on it."""
    forms = [each.forms[0] for each in _parsed(command_of(trigger))[:1]]
    forms += [each.words for text in trigger.needs for each in _parsed(text)[:1]]
    leading = [[shell.program_in(form), *_subcommand(form)[:1]] for form in forms]
    return ["-" if words[0].startswith("-") else " ".join(words) for words in leading]


def positions(text: str, line: list[Command], *, through_wrappers: bool = False) -> list[int]:
    """List where a line runs a trigger's command. Of several, as in a pipe, the last is given."""
    found = [-1]
    for wanted in _parsed(text):
        form = wanted.words if through_wrappers else wanted.forms[0]
        found = [
            at
            for at in range(found[0] + 1 if found else len(line), len(line))
            if line[at].is_piped_into or not wanted.is_piped_into
            if any(_is_call_of(form, each) for each in line[at].forms)
        ]
    return [at for at in found if at >= 0]


def has(words: Words, argument: str) -> bool:
    """Tell whether a command has an argument, which may be several words, or be given with `=`."""
    given = _arguments(words)
    if re.fullmatch(_SHORT_FLAGS, argument):
        letters = "".join(word[1:] for word in given if re.fullmatch(_SHORT_FLAGS, word))
        return set(argument[1:]) <= set(letters)
    wanted = "\0".join(re.split(r"[\s=]+", argument))
    split = "\0".join(word.replace("=", "\0", 1) for word in given)
    is_denied = any(word.lower() in (f"{argument}=false", f"{argument}=0") for word in given)
    return (f"\0{wanted}\0" in f"\0{split}\0" or argument in given) and not is_denied


def _arguments(words: Words) -> list[str]:
    """Leave out the text of a message, which may look like anything."""
    return [word for before, word in zip(("", *words), words) if before not in _TAKE_A_MESSAGE]


def _subcommand(words: Words) -> list[str]:
    return list(takewhile(lambda word: not word.startswith("-"), words[1:]))


def _is_call_of(wanted: Words, words: Words) -> bool:
    if wanted[0].startswith("-"):  # a flag alone, of any program
        wanted = (words[0], *wanted)
    if shell.program_in(wanted) != shell.program_in(words):
        return False
    if has(words, "--help") or _arguments(words)[-1] in ("--version", "-h"):
        return False
    waiting = _subcommand(wanted)[::-1]
    others = wanted[1 + len(waiting) :]
    for before, word in zip(words, words[1:]):
        may_be_a_value = before.startswith("-") and "=" not in before
        if waiting and word == waiting[-1]:
            waiting.pop()
        elif waiting and not word.startswith("-") and not may_be_a_value:
            return False
    return not waiting and all(has(words, argument) for argument in others)
