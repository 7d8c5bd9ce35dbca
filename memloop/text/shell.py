"""Split a line for Bash or PowerShell into its commands, without running or expanding anything."""

from __future__ import annotations

import re

from memloop.records import Record

_MOST_CHARS = 200_000
# The body of a here-document, or of PowerShell's here-string, is a file's content.
_HERE_DOCUMENT = r"""(?ms)(?<!<)<<-?[ ]?\\?(['"]?)(\w+)\1([^\n]*)\n.*?(?:^\s*\2$|\Z)"""
_HERE_STRING = r"""(?ms)@(['"])\r?\n.*?(?:^\1@|\Z)"""
_CONTINUED_LINE = r"[\\`]\r?\n"
_QUOTED = r"""'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?"""
_TOKEN = rf"""(?x)
    (?P<comment> \#[^\n]* )
    | (?P<redirection> (?:[\d*&]?>>?|<+) (?: &[\d-] | [ ]? (?:{_QUOTED}|[^\s;&|()])* ) )
    | (?P<operator> && | \|[|&]? | [;&\n()] | [{{}}](?!\S) )
    | (?P<word> (?: {_QUOTED} | \\[\s\S] | [^\s;&|()<>] )+ )
"""
_ASSIGNMENT = r"(?:\$env:)?\w+="
# These run the command that follows them.
_PREFIXES = frozenset("! command do elif else env exec if nohup sudo then time while".split())


class Command(Record):
    words: tuple[str, ...]  # without quotes, redirections, or any `VAR=x` in front
    variables: tuple[str, ...]  # each `VAR=x`
    is_piped_into: bool
    decides_status: bool  # if it fails, so does the whole line

    @property
    def program(self) -> str:
        return re.split(r"[/\\]", self.words[0])[-1].removesuffix(".exe")

    @property
    def keys(self) -> list[str]:
        """Its first word, and its first two: enough to tell that most commands match nothing."""
        return [self.program.lower(), " ".join([self.program.lower(), *self.words[1:2]])]

    def starts_with(self, start: str) -> bool:
        """Compare whole words. PowerShell ignores the case of a program's name, so this does."""
        return any(
            self.program.lower() == other.program.lower()
            and self.words[1 : len(other.words)] == other.words[1:]
            for other in commands(start)[-1:]
        )

    def has(self, argument: str) -> bool:
        """Tell whether it has an argument, which may be several words, or be given with `=`."""
        spaced = f" {' '.join([*self.variables, *self.words[1:]])} "
        return f" {argument.replace('=', ' ')} " in spaced.replace("=", " ")

    def operands(self) -> list[str]:
        """List the arguments that may be files to read."""
        if self.is_piped_into:
            return []
        return [word for word in self.words[1:] if not word.startswith("-")]


def commands(line: str) -> list[Command]:
    """List the commands of a line's lists and pipes. Text in quotes or a heredoc is not one."""
    pieces = _pieces(line)
    found = []
    for at, (before, words) in enumerate(pieces):
        only_ands_follow = all(operator == "&&" for operator, _ in pieces[at + 1 :])
        start = next(at for at, word in enumerate(words) if not _is_prefix(word))
        found.append(Command(words[start:], words[:start], before in ("|", "|&"), only_ands_follow))
    return found


def _pieces(line: str) -> list[tuple[str, tuple[str, ...]]]:
    """List each command's words, with the operator in front of it."""
    line = re.sub(_HERE_DOCUMENT, r"\3", line[:_MOST_CHARS])
    line = re.sub(_CONTINUED_LINE, " ", re.sub(_HERE_STRING, "''", line))
    pieces: list[tuple[str, list[str]]] = [("", [])]
    for token in re.finditer(_TOKEN, line):
        words = pieces[-1][1]
        if token["operator"] and words:
            pieces.append((token["operator"], []))
        elif token["word"]:
            words.append(re.sub(_QUOTED, lambda quoted: quoted[0][1:-1], token["word"]))
    runnable = [piece for piece in pieces[:500] if not all(map(_is_prefix, piece[1]))]
    return [(operator, tuple(words)) for operator, words in runnable]


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or re.match(_ASSIGNMENT, word) is not None
