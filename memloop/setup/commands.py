"""The command lines by which a host runs this copy of memloop."""

from __future__ import annotations

import os
import re
import shlex
from typing import Any

from memloop import libraries
from memloop.disk import fs
from memloop.hosts.base import Hook, Host

OUR_HOOK = re.compile(r"memloop\S* hook [a-z_]+ [a-z]+")


def hook(host: Host, name: Hook) -> str:
    # The host would take exit code 2, which sh gives for a missing script, as an order to block.
    return f"{shlex.join([*_program(), 'hook', name, host.name])} || true"


def server(project: str) -> dict[str, Any]:
    program, *arguments = _program()
    return {"command": program, "args": [*arguments, "serve", "-C", project]}


def _program() -> list[str]:
    if libraries.is_launched():
        return ["sh", os.path.normpath(fs.bundled("bin", "memloop"))]
    return libraries.own_command()
