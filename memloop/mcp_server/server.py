"""Serve the tools, each with a `project` argument in place of its store."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Any, Optional

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from memloop import __version__
from memloop.base import MemloopError
from memloop.disk import fs
from memloop.mcp_server import tools
from memloop.places import Folder
from memloop.places.locate import find_folder, user_folder
from memloop.store import Store

_INSTRUCTIONS = (
    "Project memory. If no <project-memory> block is in context, call brief; in Codex or Copilot, "
    "also tell the user once that `memloop setup HOST` turns on its hooks. Save decisions with "
    "their reasons, root causes and dead ends as they happen. Any unique prefix of an id works. "
    "Every tool takes project, the project's absolute path, for when the server was not started "
    "in one. With user, a write goes to the user's own memory, for every project."
)


def build(directory: Optional[str], author: str, principal: str) -> MCPServer:
    server = MCPServer(
        "memloop", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )

    as_started = _own_version()

    def open_store(project: str, user: bool) -> Store:
        if _own_version() != as_started:  # modules are loaded as needed, and would be a mixture
            raise MemloopError(
                "memloop was updated or removed while this server was running; restart the server, "
                "or the session, and run `memloop setup` again if its folder has moved"
            )
        if user:
            start = os.path.expanduser(project) or directory or "."
            return Store(user_folder(start), author=author, principal=principal)
        return Store(_folder(directory, project), author=author, principal=principal)

    for tool in tools.READING + tools.WRITING:
        hints = ToolAnnotations(
            read_only_hint=tool in tools.READING,
            destructive_hint=tool is tools.undo,
            open_world_hint=False,
        )
        server.tool(annotations=hints, structured_output=False)(_with_project(tool, open_store))
    return server


def _own_version() -> str:
    return fs.signature(os.path.join(os.path.dirname(os.path.dirname(__file__)), "__init__.py"))


def _with_project(tool: tools.Tool, open_store: Callable[[str, bool], Store]) -> tools.Tool:
    @wraps(tool)
    def call(project: str = "", user: bool = False, **arguments: Any) -> str:
        try:
            return open_store(project, user).run(lambda store: tool(store, **arguments))
        except MemloopError as error:
            raise ToolError(str(error)) from None

    _, *parameters = signature(tool).parameters.values()
    kind = Parameter.POSITIONAL_OR_KEYWORD
    parameters.append(Parameter("project", kind, default="", annotation=str))
    if tool in (tools.save, tools.revise, tools.undo):  # reading covers the user's memory anyway
        parameters.append(Parameter("user", kind, default=False, annotation=bool))
    vars(call)["__signature__"] = signature(tool).replace(parameters=parameters)
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call


def _folder(directory: Optional[str], project: str) -> Folder:
    folder = find_folder(os.path.expanduser(project) or directory or ".")
    if directory and folder.team != find_folder(directory).team:
        raise MemloopError(f"this server was started for {directory} alone; leave out project")
    if directory or project or folder.exists or folder.is_chosen:
        return folder
    is_own_copy = os.path.samefile(folder.project, fs.bundled())  # where a plugin host starts it
    if is_own_copy or not folder.checkout:
        raise MemloopError(
            "the server was not started in a project; give project, its absolute path"
        )
    return folder
