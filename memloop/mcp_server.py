"""The MCP server: a few tools, each a thin face of one or more operations."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Any, Literal, Optional

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from memloop import __version__, report
from memloop.disk import files
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.ops import (
    briefing,
    bundling,
    capturing,
    changelog,
    compressing,
    erasing,
    finding,
    relations,
    retiring,
    reviewing,
    saving,
)
from memloop.store.store import Store
from memloop.text import plain

_INSTRUCTIONS = (
    "Project memory. Call brief at the start unless it is already in context. Save decisions with their "
    "reasons, root causes and dead ends as they happen. Any unique prefix of an id works. Every tool takes "
    "project, the project's absolute path, for when the server was not started in one."
)
_MAX_PATCH = 30_000
Names = Optional[list[str]]


def brief(store: Store, budget: Optional[int] = None) -> str:
    """The project's current notes: state, goals, decisions, gotchas and recent changes."""
    return briefing.brief(store, budget)


def recall(
    store: Store, query: str = "", limit: int = 10, section: str = "", tag: str = "", scope: str = "", status: str = ""
) -> str:
    """Search all of the memory, the archive too. With no query, list the newest entries."""
    only: dict[str, Any] = {"section": section, "tags": [tag] * bool(tag), "scope": scope, "status": status}
    if not query:
        return report.matches(finding.entries(store, limit=limit, **only), "these filters")
    return report.matches(finding.recall(store, query, limit=limit, **only), query)


def show(store: Store, id: str, view: Literal["entry", "trace", "related", "patch"] = "entry", file: str = "") -> str:
    """One entry whole; or its history (trace), its neighbours (related), or a change's diff (patch, of one file)."""
    if view == "trace":
        return report.chain(relations.trace(store, id))
    if view == "related":
        return report.listing(relations.related(store, id), "Nothing is related.")
    if view == "patch" or file:
        return plain.shorten(report.patch(changelog.patch(store, id, file)), _MAX_PATCH)
    return report.whole(finding.show(store, id))


def review(store: Store) -> str:
    """Entries that contradict each other or whose code has changed. Settle each with save or revise."""
    conflicts, stale = reviewing.conflicts(store), reviewing.stale(store)
    return f"{report.listing(conflicts, 'No conflicts.')}\n\n{report.listing(stale, 'Nothing is stale.')}"


def bundle(store: Store, tag: str = "", scope: str = "") -> str:
    """A hand-over note: state, open goals, decisions, gotchas and the latest checkpoints."""
    return bundling.bundle(store, tags=[tag] * bool(tag), scope=scope)


def changes(store: Store, query: str = "", file: str = "", branch: str = "", pull_request: bool = False) -> str:
    """List or search recorded code changes; or, with pull_request, sum up a branch."""
    if pull_request:
        return changelog.pull_request(store, branch)
    return report.listing(changelog.changes(store, query, file=file, branch=branch), "No changes match.")


def save(
    store: Store,
    section: str,
    text: str,
    supersedes: str = "",
    sources: Names = None,
    tags: Names = None,
    anchors: Names = None,
    scope: str = "",
    expires: str = "",
    confidence: Optional[float] = None,
) -> str:
    """Remember one thing. section: Decisions, Gotchas, Active Goals, Completed, Project Context (the team's) or \
Current State (personal). supersedes: the id that this corrects. anchors: path or path#symbol. expires: YYYY-MM-DD."""
    lists: dict[str, Any] = {"sources": sources or [], "tags": tags or [], "anchors": anchors or []}
    entry = saving.save(
        store, section, text, supersedes=supersedes, scope=scope, expires=expires, confidence=confidence, **lists
    )
    return report.receipt("Saved", [entry], entry.notes)


def checkpoint(store: Store, title: str, body: str = "", scope: str = "") -> str:
    """Add to the personal log: where the work stands and what is next."""
    entry = saving.checkpoint(store, title, body, scope=scope)
    return report.receipt("Saved", [entry], entry.notes)


def revise(
    store: Store,
    action: Literal["retract", "confirm", "done", "archive", "merge", "move"],
    ids: list[str],
    text: str = "",
    section: str = "",
    scope: Optional[str] = None,
) -> str:
    """retract (text: why), confirm (still true), done (a goal; text: the outcome), archive, merge (text: the \
condensed entry) or move (to section or scope; also restores). Nothing is erased."""
    if not ids or (len(ids) > 1 and action in ("retract", "done", "move")):
        raise MemloopError(f"{action} takes {'one id' if ids else 'an id'}")
    if action in ("confirm", "archive"):
        entries = (reviewing.confirm if action == "confirm" else retiring.archive)(store, ids)
        return report.receipt("Confirmed" if action == "confirm" else "Archived", entries, entries.notes)
    if action == "retract":
        entry = retiring.retract(store, ids[0], text)
    elif action == "done":
        entry = saving.done(store, ids[0], text)
    elif action == "merge":
        entry = retiring.merge(store, ids, text or None)
    else:
        entry = retiring.move(store, ids[0], section=section, scope=scope)
    return report.receipt({"retract": "Retracted", "move": "Placed"}.get(action, "Saved"), [entry], entry.notes)


def compress(store: Store, dry_run: bool = False) -> str:
    """Move entries that are past their section's limit to the archive, where recall still finds them."""
    moved = compressing.compress(store, dry_run=dry_run)
    return (
        report.receipt("Would archive" if dry_run else "Archived", moved, moved.notes) or "Nothing is past its limit."
    )


def capture(
    store: Store,
    reason: str,
    summary: str = "",
    type: Literal["", "feature", "fix", "refactor", "test", "docs", "chore"] = "",
    risks: Names = None,
    tests: Names = None,
    open_items: Names = None,
    scope: str = "",
) -> str:
    """Record the working tree's change and why it was made. Each open item becomes an Active Goal."""
    lists: dict[str, Any] = {"risks": risks or [], "tests": tests or [], "open_items": open_items or []}
    entries = capturing.capture(store, reason, summary=summary, type=type, scope=scope, **lists)
    return report.receipt("Recorded", entries, entries.notes)


def undo(store: Store) -> str:
    """Take back the last write."""
    return report.undone(**erasing.undo(store))


def build(directory: Optional[str], author: str, principal: str) -> MCPServer:
    server = MCPServer("memloop", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")

    def open_store(project: str) -> Store:
        return Store(_folder(directory, project), author=author, principal=principal)

    reading: list[Callable[..., str]] = [brief, recall, show, review, bundle, changes]
    writing: list[Callable[..., str]] = [save, checkpoint, revise, compress, capture, undo]
    for tool in reading + writing:
        hints = ToolAnnotations(read_only_hint=tool in reading, destructive_hint=tool is undo, open_world_hint=False)
        server.tool(annotations=hints, structured_output=False)(_with_project(tool, open_store))
    return server


def _with_project(tool: Callable[..., str], open_store: Callable[[str], Store]) -> Callable[..., str]:
    """The tool as a client sees it: with a `project` argument in place of the store."""

    @wraps(tool)
    def call(project: str = "", **arguments: Any) -> str:
        try:
            return open_store(project).run(lambda store: tool(store, **arguments))
        except MemloopError as error:
            raise ToolError(str(error)) from None

    own = list(signature(tool).parameters.values())[1:]
    project = Parameter("project", Parameter.POSITIONAL_OR_KEYWORD, default="", annotation=str)
    vars(call)["__signature__"] = signature(tool).replace(parameters=[*own, project])
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, project]}
    return call


def _folder(directory: Optional[str], project: str) -> Folder:
    folder = Folder(os.path.expanduser(project) or directory or ".")
    if directory and folder.team != Folder(directory).team:
        raise MemloopError(f"this server was started for {directory} alone; leave out project")
    in_own_copy = os.path.samefile(folder.project, files.bundled())  # where a plugin host starts it
    if not (directory or project or folder.exists or folder.chosen) and (in_own_copy or not folder.checkout):
        raise MemloopError("the server was not started in a project; give project, its absolute path")
    return folder
