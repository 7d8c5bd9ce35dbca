"""The lines at the end of an entry that say when it applies. Only a glob is a pattern.

- Pull requests start as drafts
  - before running: `gh pr create` unless `--draft`
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from memloop.base import Record, Word, replace

_LINE = r"[ \t]*(?:[-*+][ \t]+)?[*_]{0,2}([A-Za-z][A-Za-z -]{3,20}?)[*_]{0,2} ?:[*_]{0,2}(.*)"
_IN_BACKTICKS = r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)"
_QUOTES = "\"'“”‘’"
_KEYWORD = r"(?i)(?<![^\s(*_,])(unless|needs|in|every time)(?![^\s)*_.,])"
_REMARK = r"(?i)\s\((?!\W*(?:unless|needs|in|every time)\b)[^()]*\)|\s[—–-]\s.*"
FORMS = (
    "``- before running: `gh pr create` unless `--draft` ``, "
    "``- before running: `git commit` needs `make lint` ``, "
    "``- before finishing: needs `pytest` ``, ``- on adding: `Any` in `*.py` `` and "
    "``- on editing: `gen/**` ``."
)


class Cue(Word):
    ERROR = "on error"
    PROMPT = "applies when"
    COMMAND = "before running"
    FINISHING = "before finishing"
    ADDING = "on adding"
    EDITING = "on editing"


class Trigger(Record):
    cue: Cue
    text: str  # of the error, the command, the added line, the glob or the phrase
    unless: tuple[str, ...] = ()  # arguments that show that the entry is being followed
    needs: tuple[str, ...] = ()  # commands, of which one must have succeeded
    within: tuple[str, ...] = ()  # globs
    every_time: bool = False

    @property
    def line(self) -> str:
        clauses = {"unless": self.unless, "needs": self.needs, "in": self.within}
        given = [f"{word} {' or '.join(texts)}" for word, texts in clauses.items() if texts]
        return " ".join(
            filter(None, [f"{self.cue}:", self.text, *given, "every time" * self.every_time])
        )

    def covers(self, path: str) -> bool:
        """Tell whether it is about a file, by its path from the project's root."""
        globs = (self.text,) if self.cue is Cue.EDITING else self.within
        return not globs or any(_matches(glob, path) for glob in globs)

    def lines_in(self, source: str) -> list[str]:
        lines = source.split("\n") if self.text in source else []
        return [line.strip() for line in lines if self.text in line]


@lru_cache(maxsize=256)
def split(text: str) -> tuple[str, tuple[Trigger, ...]]:
    """Return what an entry says without its trigger lines, and its triggers."""
    if (said := statement(text)) == text:
        return text, ()
    lines = [(label, value) for _, label, value in labelled_lines(text) if label in list(Cue)]
    return said, tuple(each for label, value in lines for each in _read(Cue(label), value))


def statement(text: str) -> str:
    """Leave the trigger lines out. That is much quicker than reading them."""
    lower = text.lower() if "\n" in text else ""
    if not any(word in lower for word in ("error", "before", "applies", "adding", "editing")):
        return text
    kept = (line for line, label, _ in labelled_lines(text) if label not in list(Cue))
    return "\n".join(kept).rstrip()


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
    spans: list[str] = []

    def set_aside(span: re.Match[str]) -> str:
        spans.append(span[2].strip())
        return f"\0{len(spans) - 1}\0"

    masked = re.sub(_IN_BACKTICKS, set_aside, value[:2000].replace("\0", ""))
    if cue is Cue.ERROR:
        is_list = masked.startswith("\0") or set(re.findall("[A-Za-z]+", masked)) <= {"or", "and"}
        texts = spans if spans and is_list else [_unquoted(value)]
        return [Trigger(cue, text) for text in texts if text]
    clauses = re.sub(_REMARK, "", masked).split(";")
    return [trigger for clause in clauses for trigger in _in_clause(cue, clause, spans)]


def _in_clause(cue: Cue, clause: str, spans: list[str]) -> list[Trigger]:
    """Read one rule of a line. Each command that it needs with "and" makes a trigger of its own."""
    subject, *rest = re.split(_KEYWORD, clause)
    given = {word.lower(): text.lstrip("*_:") for word, text in zip(rest[::2], rest[1::2])}
    common = Trigger(
        cue,
        "",
        unless=_literals(given.get("unless", ""), spans),
        within=_literals(given.get("in", ""), spans),
        every_time="every time" in given,
    )
    required = re.split(r"(?i),? and |,(?! or )", given.get("needs", ""))
    needs = [found for part in required if (found := _literals(part, spans))]
    if cue is Cue.FINISHING:
        return [replace(common, needs=each) for each in needs]
    texts = _literals(subject, spans)
    if cue is Cue.COMMAND:  # as people write one: `$ git push ...`
        texts = tuple(
            re.sub(r"^\$ |(?: (?:\.\.\.|…|\*|<[^<>]*>))+$|…$", "", text) for text in texts
        )
    return [replace(common, text=text, needs=each) for text in texts for each in needs or [()]]


def _literals(masked: str, spans: list[str]) -> tuple[str, ...]:
    """List the first run of texts in backticks; or, with none, what commas and "or" part."""
    if run := re.search(r"(?i)\0\d+\0(?:(?:[\s,/]|or\b|and\b)*\0\d+\0)*", masked):
        return tuple(filter(None, (spans[int(number)] for number in re.findall(r"\d+", run[0]))))
    bare = re.sub(r"(?:\s[(*_]+|(?<=\S)[.,]|(?<!\()\))\s*$", "", masked.rstrip())
    return tuple(filter(None, map(_unquoted, re.split(r",? or |, ", bare))))


def _unquoted(text: str) -> str:
    text = text.strip().strip("`")
    is_quoted = len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES
    return (text[1:-1] if is_quoted else text).strip()


def _matches(glob: str, path: str) -> bool:
    """Match as `.gitignore` does: a bare name at any depth, and all that is in a folder."""
    from fnmatch import fnmatchcase

    glob = glob.replace("\\", "/").rstrip("/")
    wanted = glob.removeprefix("./").lstrip("/").split("/") if "/" in glob else ["**", glob]
    names = path.split("/")
    reached = {0}  # how many of the names the parts so far can stand for
    for part in wanted:
        if part == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}
    return bool(reached)
