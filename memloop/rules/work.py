"""Which files a shell command has changed.

A file is the session's work if it changed during the turn, and one of the turn's calls names it.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable

from memloop.base import TYPE_CHECKING

if TYPE_CHECKING:
    from memloop.text.shell import Command

_NAME = r"""[^\s'"`;&|()<>=,:{}]+"""
_MOST_NAMES = 2000
_ONLY_READ = "cat cd diff echo file find grep head less ls nl rg sed stat tail wc".split()
_ONLY_READ_IN_GIT = "add blame commit diff log push show status".split()
_REMOVERS = ("rm", "mv", "unlink", "remove-item", "git rm", "git mv")


def named_in(text: str, cwd: str, since: float, only_read: Iterable[str] = ()) -> list[str]:
    """List the files that a shell line names, even in a script, and that changed after a time."""
    folders = [cwd]
    for target in (
        re.findall(rf"""\b(?:cd|-C) ["']?({_NAME})""", text)[:10] if "cd " in text else ()
    ):
        folders.append(os.path.join(folders[-1], target))
    quoted = (
        re.findall(r"""["']([^"'\n]{1,200} [^"'\n]{0,200}\.\w+)["']""", text) if "." in text else []
    )
    names = list(Counter(re.findall(_NAME, text) + quoted) - Counter(only_read))[:_MOST_NAMES]
    paths = [os.path.join(folder, name) for folder in folders for name in names if name[0] != "-"]
    paths += [os.path.join(cwd, name[2:]) for name in names if name[:2] == "b/"]  # in a patch
    for pattern in [path for path in paths if "*" in path and "." in os.path.basename(path)][:20]:
        from glob import glob

        paths += glob(pattern)
    changed = (path for path in paths if os.path.isfile(path) and os.path.getmtime(path) >= since)
    return list(dict.fromkeys(map(os.path.realpath, changed)))


def may_write(command: Command) -> bool:
    if any(path != "/dev/null" for path in command.writes):
        return True
    if command.program == "git":
        return not any(word in _ONLY_READ_IN_GIT for word in command.operands()[:2])
    is_in_place = any(word.startswith(("-i", "--in-place", "-exec")) for word in command.words)
    return command.program not in _ONLY_READ or (is_in_place and command.program in ("sed", "find"))


def written_by(line: list[Command], cwd: str) -> list[str]:
    """List the files that a line will plainly write: by a redirection, or with `sed -i`."""
    names = [(c, name) for c in line for name in c.writes]
    in_place = [c for c in line if c.program == "sed" and any(map(_has_i, c.words))]
    names += [(c, name) for c in in_place for name in c.operands()[1:]]
    return [os.path.join(cwd, c.folder, name) for c, name in names if name[:1] not in "$~"]


def _has_i(word: str) -> bool:
    """Tell `-i`, alone or among other flags as in `-Ei`, or with a suffix as in `-i.bak`."""
    return re.match(r"-[A-Za-z]{0,3}i", word) is not None


def removed_by(line: list[Command], cwd: str) -> list[str]:
    removers = [c for c in line if c.program in _REMOVERS or " ".join(c.words[:2]) in _REMOVERS]
    names = [(c, name) for c in removers for name in c.operands()[c.program == "git" :]]
    paths = (os.path.realpath(os.path.join(cwd, c.folder, name)) for c, name in names)
    return [path for path in paths if not os.path.lexists(path) and not set("*$") & set(path)]
