"""The command lines and the MCP entry by which a host runs memloop."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from memloop.base import MemloopError
from memloop.hosts.base import Hook, Host, Shell
from memloop.places import Folder
from memloop.safekeeping import upkeep
from memloop.setup import json_settings
from memloop.text import plain

OUR_HOOK = re.compile(r"memloop\S* hook [a-z_]+ [a-z]+")
_PLAIN_WORD = re.compile(r"[\w-]+", re.A)
_TABLE = "mcp_servers"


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
        program, *arguments = upkeep.lasting_command()
        return {"command": program, "args": [*arguments, "serve", "-C", folder.project]}
    project = os.path.relpath(folder.project, folder.top).replace(os.sep, "/")
    place = ["-C", host.workspace_variable] if host.workspace_variable else []
    return {"command": "git", "args": [*place, "memloop", "serve", "-C", project]}


def _start(folder: Folder) -> list[str]:
    return ["git", "memloop"] if _uses_git(folder) else upkeep.lasting_command()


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
    # One line for both shells. `<# … #>` is PowerShell's comment, and `#>` starts sh's.
    return f'echo \\"" <# " >/dev/null; {for_sh}; exit 0 #> >$null; {line(words, Shell.POWERSHELL)}'


def _for_powershell(word: str) -> str:
    return word if _PLAIN_WORD.fullmatch(word) else "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'"


def _for_cmd(word: str) -> str:
    return word if _PLAIN_WORD.fullmatch(word) else f'"{word}"'


def with_server(name: str, text: str, server: dict[str, Any] | None) -> str:
    if name.endswith(".toml"):
        return _in_toml(name, text, server)
    settings = json_settings.load(name, text)
    with (
        json_settings.member(settings, "mcpServers", dict) as servers,
        json_settings.member(servers, "memloop", dict) as ours,
    ):
        if server:
            ours.update(server)
        else:
            ours.clear()
    return json_settings.dump(name, settings, text)


def _in_toml(name: str, text: str, server: dict[str, Any] | None) -> str:
    bare = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        document = tomlkit.parse(bare)
    except TOMLKitError as error:
        raise MemloopError(f"{name}: not valid TOML ({error}); fix it") from None
    before = document.unwrap()
    servers = document.get(_TABLE, {})
    if not isinstance(servers, dict) or not isinstance(servers.get("memloop", {}), dict):
        raise MemloopError(f"{name}: {_TABLE} has an unexpected form; nothing was changed")
    if server:
        _add(document, server)
    elif "memloop" in servers:
        del servers["memloop"]
        if not servers:
            del document[_TABLE]
    if document.unwrap() == before:
        return text
    # It ends as it did, so that taking the server out again restores the file.
    new = tomlkit.dumps(document).strip("\n")
    if new:
        opening = bare[: len(bare) - len(bare.lstrip("\n"))]
        new = opening + new + (bare[len(bare.rstrip("\n")) :] if bare else "\n")
    return plain.saved_like(text, new)


def _add(document: tomlkit.TOMLDocument, server: dict[str, Any]) -> None:
    servers = document.setdefault(_TABLE, tomlkit.table(is_super_table=True))
    if "memloop" in servers:
        servers["memloop"].update(server)
        return
    ours = tomlkit.inline_table() if isinstance(servers, InlineTable) else tomlkit.table()
    ours.update(server)
    servers["memloop"] = ours
