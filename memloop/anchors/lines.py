"""Find the lines of a file that a word stands for: a key and its value, or a name's uses."""

import re

SETTINGS = frozenset("cfg conf env ini json jsonc properties tf toml yaml yml mod".split())
_BARE_SETTINGS = ("Makefile", "Dockerfile", "Procfile", "Gemfile")

# `key = …`, `key: …`, `"key": …`, `- key: …`, `ENV key=…`, `key>=1.0` or `[key]`.
_KEY = r"""(?x) ^ ([ \t]*) (?: (?:-|export|ENV|ARG) [ ]+ )? (?: \[+ ([\w.:-]+) \]+ \s* $
    | ["']? ([@\w][\w./@-]*) ["']? [ \t]* (?:[:?+<>~!]?=|:) )"""


def has_keys(path: str) -> bool:
    name = path.rpartition("/")[2]
    is_requirements = name.startswith("requirements") and name.endswith(".txt")
    return is_requirements or name in _BARE_SETTINGS or name.rpartition(".")[2] in SETTINGS


def keys(text: str) -> dict[str, list[str]]:
    """Map each key to the lines of its value, wherever it is set, without comments or layout."""
    found: dict[str, list[str]] = {}
    table = ""
    open_keys: list[tuple[int, str]] = []  # each with its indentation
    for line in text.splitlines():
        bare = " ".join(re.sub(r"(?:^|\s)(?:#|//\s|;\s).*", "", line).split()).rstrip(",")
        if not bare:
            continue
        indent = len(line) - len(line.lstrip())
        # YAML lets a list stand at its key's own indentation.
        depth = indent + 1 if bare.startswith("- ") else indent
        open_keys = [(at, key) for at, key in open_keys if at < depth]
        if setting := re.match(_KEY, line):
            table = setting[2] or table
            if setting[3]:
                open_keys.append((depth, setting[3]))
        for key in {table, *(key for _, key in open_keys)} - {""}:
            found.setdefault(key, []).append(bare)
    return found


def using(text: str, word: str) -> list[str]:
    pattern = rf"(?<!\w){re.escape(word)}(?!\w)"
    lines = (line for line in text.splitlines() if word in line and re.search(pattern, line))
    return [" ".join(line.split()) for line in lines]


def enclosing(lines: list[str], at: int) -> list[str]:
    """List the lines that open the blocks around this one, by indentation; innermost first."""
    found = []
    depth = None
    for line in reversed(lines[: at + 1]):
        indent = len(line) - len(line.lstrip())
        is_code = line.strip() and not line.lstrip().startswith((")", "#", "//"))
        if is_code and (depth is None or indent < depth):
            found.append(line)
            depth = indent
            if not depth:
                break
    return found
