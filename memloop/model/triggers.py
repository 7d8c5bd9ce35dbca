"""The lines at the end of an entry that say when it applies. Their text is never a pattern.

- Pull requests start as drafts
  - before running: `gh pr create` unless `--draft`
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from memloop.records import Record, Word

_LINE = r"[ \t]*(?:[-*+][ \t]+)?[*_]{0,2}([A-Za-z][A-Za-z -]{3,20}?)[*_]{0,2} ?:[*_]{0,2}(.*)"
_IN_BACKTICKS = r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)"
_QUOTES = "\"'“”‘’"


class Cue(Word):
    ERROR = "on error"
    COMMAND = "before running"
    PROMPT = "applies when"


class Trigger(Record):
    cue: Cue
    text: str  # of the error, the command's first words, or a phrase
    unless: tuple[str, ...] = ()  # arguments that show that the entry is being followed

    @property
    def line(self) -> str:
        unless = f" unless {' or '.join(self.unless)}" if self.unless else ""
        return f"{self.cue}: {self.text}{unless}"


def split(text: str) -> tuple[str, tuple[Trigger, ...]]:
    """Return what an entry says without its trigger lines, and its triggers."""
    lower = text.lower() if "\n" in text else ""
    if not any(word in lower for word in ("error", "running", "applies")):
        return text, ()
    kept = []
    triggers: list[Trigger] = []
    for line, label, value in labelled_lines(text):
        if label in list(Cue):
            triggers += _read(Cue(label), value)
        else:
            kept.append(line)
    return "\n".join(kept).rstrip(), tuple(triggers)


def inherited(text: str, earlier: Iterable[str]) -> str:
    """Add the trigger lines of the texts that this one rewords, unless it has its own."""
    if split(text)[1]:
        return text
    labelled = (each for old in earlier for each in labelled_lines(old))
    lines = (line for line, label, _ in labelled if label in list(Cue))
    return "\n".join([text, *dict.fromkeys(lines)])


def labelled_lines(text: str) -> list[tuple[str, str, str]]:
    """List each line with its label and what follows that. The first, and code, have none."""
    first, *others = _with_wrapped_lines_joined(text)
    found = [(first, "", "")]
    is_code = first.startswith(("```", "~~~"))
    for line in others:
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        parts = None if is_code else re.fullmatch(_LINE, line.replace("\u00a0", " "))
        found.append((line, _as_label(parts[1]), parts[2].strip()) if parts else (line, "", ""))
    return found


def _with_wrapped_lines_joined(text: str) -> list[str]:
    """Split a text into lines, undoing a formatter's wrapping of a long trigger."""
    lines: list[str] = []
    for line in text.split("\n"):
        goes_on = line.startswith("  ") and not line.lstrip().startswith(("- ", "* ", "+ ", "```"))
        if goes_on and len(lines) > 1 and _is_trigger(lines[-1]) and not _is_trigger(line):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
    return lines


def _is_trigger(line: str) -> bool:
    parts = re.fullmatch(_LINE, line)
    return parts is not None and _as_label(parts[1]) in list(Cue)


def _as_label(typed: str) -> str:
    return " ".join(typed.lower().replace("-", " ").split())


def _read(cue: Cue, value: str) -> list[Trigger]:
    if cue is Cue.PROMPT:
        return [Trigger(cue, phrase.strip()) for phrase in value.split(";") if phrase.strip()]
    if cue is Cue.ERROR:
        return [Trigger(cue, text) for text in _literals(value)]
    commands, *exceptions = re.split(r",? unless (?=(?:[^`]*`[^`]*`)*[^`]*$)", value, maxsplit=1)
    unless = tuple(_literals("".join(exceptions)))
    return [Trigger(cue, text, unless) for text in _literals(commands)]


def _literals(value: str) -> list[str]:
    """List what is in backticks; or take it all, if there is more than "or" outside them."""
    spans = [text.strip() for _, text in re.findall(_IN_BACKTICKS, value)]
    between = re.findall(r"\w+", re.sub(_IN_BACKTICKS, " ", value))
    if spans and (value.startswith("`") or set(between) <= {"or", "and"}):
        return list(filter(None, spans))
    is_quoted = len(value) > 1 and value[0] in _QUOTES and value[-1] in _QUOTES
    return list(filter(None, [(value[1:-1] if is_quoted else value).strip()]))
