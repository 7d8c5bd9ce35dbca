"""Split a line for Bash or PowerShell into its commands, without running or expanding anything."""

from __future__ import annotations

import re

from memloop.records import Record

_MOST_CHARS = 20_000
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
    is_piped_into: bool
    decides_status: bool  # if it fails, so does the whole line

    @property
    def program(self) -> str:
        return re.split(r"[/\\]", self.words[0])[-1].removesuffix(".exe")


def commands(line: str) -> list[Command]:
    """List the commands of a line's lists and pipes. Text in quotes or a heredoc is not one."""
    pieces = _pieces(line)
    found = []
    for at, (before, words) in enumerate(pieces):
        only_ands_follow = all(operator == "&&" for operator, _ in pieces[at + 1 :])
        found.append(Command(words, before in ("|", "|&"), only_ands_follow))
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
        elif token["word"] and (words or not _is_prefix(token["word"])):
            words.append(re.sub(_QUOTED, lambda quoted: quoted[0][1:-1], token["word"]))
    return [(operator, tuple(words)) for operator, words in pieces if words][:200]


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or re.match(_ASSIGNMENT, word) is not None
