"""The command lines by which a host runs memloop.

A repository's settings are committed, so they say `git memloop`, which each clone defines.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from typing import Any

from memloop.hosts.base import Hook, Host, Shell
from memloop.places.folder import Folder
from memloop.safekeeping import clone_setup

OUR_HOOK = re.compile(r"memloop\S* hook [a-z_]+ [a-z]+")
_PLAIN_WORD = re.compile(r"[\w-]+", re.A)


def hook(host: Host, name: Hook, folder: Folder) -> str:
    shell = host.windows_shell if os.name == "nt" else Shell.SH
    command = line([*_start(folder), "hook", name, host.name], shell)
    if command.startswith("git ") and host.project_variable:
        # This host runs a hook wherever the agent has gone, which may be another repository.
        return f'git -C "${host.project_variable}" {command.removeprefix("git ")}'
    return command


def server(folder: Folder, host: Host | None = None) -> dict[str, Any]:
    """Describe the MCP server for a host's file, or with no host for a client of this machine."""
    if not host or not _uses_git(folder):
        program, *arguments = clone_setup.lasting_command()
        return {"command": program, "args": [*arguments, "serve", "-C", folder.project]}
    project = os.path.relpath(folder.project, folder.top).replace(os.sep, "/")
    place = ["-C", host.workspace_variable] if host.workspace_variable else []
    return {"command": "git", "args": [*place, "memloop", "serve", "-C", project]}


def _start(folder: Folder) -> list[str]:
    return ["git", "memloop"] if _uses_git(folder) else clone_setup.lasting_command()


def _uses_git(folder: Folder) -> bool:
    return folder.checkout is not None and shutil.which("git") is not None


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
