"""Split a line for Bash or PowerShell into its commands, without running or expanding anything."""

import os
import re

from memloop.base import Record

Words = tuple[str, ...]

_MOST_CHARS = 200_000
_DEEPEST = 4  # of wrappers, and of shells within shells
# The body of a here-document, or of PowerShell's here-string, is a file's content.
_HERE_DOCUMENT = (
    r"""(?ms)(?<!<)<<-?[ ]?\\?(['"]?)([A-Za-z_]\w*)\1([^\n]*)\n?.*?(?:^[ \t]*\2\r?$|\Z)"""
)
_HERE_STRING = r"""(?ms)@(['"])\r?\n.*?(?:^\1@|\Z)"""
_CONTINUED_LINE = r"(?:\\| `)\r?\n"
_NESTING = r"""(?s)\\.|`[^`\n]*`|\$\(|["()]"""
_QUOTED = r"""'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?"""
_TOKEN = rf"""(?x)
    (?P<comment> \#[^\n]* )
    | (?: [\d*&]?(?P<writes>>)>? | <+ ) (?: &[\d-] | [ ]? (?P<target>(?:{_QUOTED}|[^\s;&|()])*) )
    | (?P<operator> && | \|[|&]? | [;&\n()] | [{{}}](?!\S) )
    | (?P<word> (?: {_QUOTED} | \\[\s\S] | [^\s;&|()<>] )+ )
"""
_ASSIGNMENT = r"(?:\$env:)?\w+="
_KEYWORDS = "! do elif else if then until while".split()
# What runs the command that follows it, each with those of its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(["command", "exec", "nohup", "time", "stdbuf", "bunx", *_KEYWORDS], ""),
    **dict.fromkeys(["bundle exec", "pnpm exec", "pnpm dlx", "npm exec", "yarn dlx", "bun x"], ""),
    **dict.fromkeys(["poetry run", "pipenv run", "pdm run", "hatch run", "python -m"], ""),
    **dict.fromkeys(["conda run", "mamba run", "micromamba run"], "-n --name -p --prefix"),
    **dict.fromkeys(["uv run", "uvx"], "--with --from --python -p --project --directory --group"),
    "sudo": "-u -g -C -h -p",
    "env": "-u -C",
    "timeout": "-s -k --signal",
    "nice": "-n",
    "xargs": "-n -I -P -L -d",
    "npx": "-p --package",
}
# What runs the command that follows one of these words.
_MARKS = {"find": ("-exec", "-execdir"), "mise": ("--",), "doppler": ("--",), "dotenv": ("--",)}
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")


class Command(Record):
    forms: tuple[Words, ...]  # its words as typed, and then without each wrapper in turn
    operator: str  # in front of it, such as `&&` or `|`
    folder: str  # that `cd` has moved to, from where the line began
    writes: Words  # the files that its output goes to

    @property
    def words(self) -> Words:
        return self.forms[-1]

    @property
    def program(self) -> str:
        return program_in(self.words)

    @property
    def is_piped_into(self) -> bool:
        return self.operator in ("|", "|&")

    def operands(self) -> list[str]:
        """List the arguments that may be files."""
        return [word for word in self.words[1:] if not word.startswith("-")]


def program_in(words: Words) -> str:
    """Name a program without its folder or version. PowerShell ignores case, so this does."""
    name = words[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    bare = name.rstrip("0123456789.")
    return {"python": "python", "py": "python", "pip": "pip"}.get(bare, name)


def commands(line: str, depth: int = 0) -> list[Command]:
    """List all that a line runs, nested commands first. Text in quotes or a heredoc is not run."""
    line = re.sub(_HERE_DOCUMENT, r"\3", line[:_MOST_CHARS]) if "<<" in line else line[:_MOST_CHARS]
    line = re.sub(_HERE_STRING, "''", line) if "@" in line else line
    found: list[Command] = []
    for script in _unnested(re.sub(_CONTINUED_LINE, " ", line) if "\n" in line else line):
        folder = ""
        for operator, words, writes in _pieces(script):
            command = Command(_forms(words), operator, folder, tuple(writes))
            if command.program == "cd":
                folder = os.path.join(folder, *command.operands()[:1])
            is_shell = command.program in _SHELLS and depth < _DEEPEST
            inner = (
                re.search(r"(?i)\0-(?:\w*c|command)\0([^\0]*)", "\0".join(words))
                if is_shell
                else None
            )
            found += [command, *(commands(inner[1], depth + 1) if inner else ())]
    return found


def with_hidden_status(found: list[Command]) -> list[Command]:
    """List the commands that can fail while the line succeeds, as before a pipe or a `;`."""
    breaks = [at for at, command in enumerate(found) if command.operator != "&&"]
    return found[: max(breaks, default=0)]


def _unnested(line: str) -> list[str]:
    """Cut out each `$(…)` and pair of backticks, as a script of its own. The line comes last."""
    if "$(" not in line and "`" not in line:
        return [line]
    outside_quotes, inside_quotes = (
        re.compile(rf"{_NESTING}|'[^']*'|(?<!\S)#[^\n]*"),
        re.compile(_NESTING),
    )
    scripts, texts, opened, at = [], [[""]], [""], 0
    while sign := (inside_quotes if opened[-1] == '"' else outside_quotes).search(line, at):
        texts[-1].append(line[at : sign.start()])
        piece, at = sign[0], sign.end()
        if piece.startswith("`"):
            scripts.append(piece[1:-1])
            piece = "$_"
        elif piece == "$(":
            opened.append(piece)
            texts.append([])
            continue
        elif (piece, opened[-1]) in (('"', '"'), (")", "("), (")", "$(")):
            if opened.pop() == "$(":
                scripts.append("".join(texts.pop()))
                piece = "$_"
        elif piece == '"' or (piece == "(" and opened[-1] != '"'):
            opened.append(piece)
        texts[-1].append(piece)
    texts[-1].append(line[at:])
    return scripts + ["".join(text) for text in reversed(texts)]


def _pieces(script: str) -> list[tuple[str, list[str], list[str]]]:
    """List each command's operator, its words without quotes, and the files that it writes."""
    pieces: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    for token in re.finditer(_TOKEN, script):
        operator, words, writes = pieces[-1]
        if token["operator"] and words:
            pieces.append((token["operator"], [], []))
        elif token["operator"] and operator == ")":
            pieces[-1] = token["operator"], words, writes
        elif text := token["word"] or (token["writes"] and token["target"]):
            if "'" in text or '"' in text:
                text = re.sub(_QUOTED, lambda quoted: quoted[0][1:-1], text)
            (words if token["word"] else writes).append(text)
    return [piece for piece in pieces if piece[1]]


def _forms(typed: list[str]) -> tuple[Words, ...]:
    forms = [tuple(typed)]
    while len(forms) <= _DEEPEST and (inner := _inside_wrapper(forms[-1])):
        forms.append(inner)
    return tuple(forms)


def _inside_wrapper(words: Words) -> Words:
    """Return what is left after a wrapper with its options, or after any `VAR=x` in front."""
    for mark in _MARKS.get(program_in(words), ()):
        if mark in words:
            return words[words.index(mark) + 1 :]
    names = [program_in(words), " ".join([program_in(words), *words[1:2]])]
    wrapper = next(filter(_WRAPPERS.__contains__, names), "")
    if not wrapper and not ("=" in words[0] and re.match(_ASSIGNMENT, words[0])):
        return ()
    at = len(wrapper.split())
    while at < len(words) and re.match(rf"-|[\d.]+[smhd]?$|{_ASSIGNMENT}", words[at]):
        at += 2 if words[at] in _WRAPPERS.get(wrapper, "").split() else 1
    return () if words[:2] == ("command", "-v") else words[at:]
