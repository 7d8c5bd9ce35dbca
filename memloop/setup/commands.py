"""The command lines by which a host runs this copy of memloop."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from typing import Any

from memloop import libraries
from memloop.disk import home
from memloop.hosts.base import Hook, Host, Shell

OUR_HOOK = re.compile(r"memloop\S* hook [a-z_]+ [a-z]+")
_PLAIN_WORD = re.compile(r"[\w-]+", re.A)
_PARTS = ("bin", "hooks", "memloop", "skills", "templates")


def is_plugins_copy() -> bool:
    """Tell whether this is a host's versioned copy of the plugin, which an update deletes."""
    return f"{os.sep}plugins{os.sep}cache{os.sep}" in _root() and libraries.is_launched()


def copy_program() -> None:
    """Make the copy that outlasts the plugin's."""
    home.make(home.path("program"))
    for part in _PARTS:
        shutil.rmtree(home.path("program", part), ignore_errors=True)
        shutil.copytree(os.path.join(_root(), part), home.path("program", part))


def _root() -> str:
    return os.path.dirname(libraries.folder_of_command())


def _start() -> list[str]:
    words = libraries.lasting_command()
    if is_plugins_copy():
        return [word.replace(_root(), home.path("program")) for word in words]
    return words


def hook(host: Host, name: Hook) -> str:
    shell = host.windows_shell if os.name == "nt" else Shell.SH
    return line([*_start(), "hook", name, host.name], shell)


def server(project: str) -> dict[str, Any]:
    program, *arguments = _start()
    return {"command": program, "args": [*arguments, "serve", "-C", project]}


def line(words: list[str], shell: Shell) -> str:
    """Write a command that exits with 0, as a host takes a missing script's 2 to mean "block"."""
    if shell is Shell.SH:
        return f"{shlex.join(words)} || true"
    if shell is Shell.POWERSHELL:
        return f"& {' '.join(map(_for_powershell, words))}; exit 0"
    if shell is Shell.CMD:  # `cmd /C` would strip the quotes from a line that started with one
        return f"@{' '.join(map(_for_cmd, words))} & exit 0"
    for_sh = shlex.join(word.replace("\\", "/") for word in words)
    return for_sh_or_powershell(for_sh, line(words, Shell.POWERSHELL))


def for_sh_or_powershell(for_sh: str, for_powershell: str) -> str:
    """Write one line for both shells. `<# … #>` is PowerShell's comment, and `#>` starts sh's."""
    return f'echo \\"" <# " >/dev/null; {for_sh}; exit 0 #> >$null; {for_powershell}'


def _for_powershell(word: str) -> str:
    return word if _PLAIN_WORD.fullmatch(word) else "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'"


def _for_cmd(word: str) -> str:
    return word if _PLAIN_WORD.fullmatch(word) else f'"{word}"'
