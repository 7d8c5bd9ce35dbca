"""The tools. A model reads each one's docstring and signature, on the user's bill."""

from collections.abc import Callable
from typing import Any, Literal, Optional

from memloop import ops
from memloop.base import MemloopError
from memloop.history import wording
from memloop.model import Results
from memloop.store import Store
from memloop.text import plain
from memloop.wording import report

Tool = Callable[..., str]
Names = Optional[list[str]]
_MAX_PATCH = 30_000
_FOR_SEVERAL: dict[str, tuple[str, Callable[[Store, list[str]], Results]]] = {
    "confirm": ("Confirmed", ops.revising.confirm),
    "archive": ("Archived", ops.revising.archive),
    "pin": ("Pinned", ops.revising.pin),
    "unpin": ("Unpinned", ops.revising.unpin),
}


def brief(store: Store, budget: Optional[int] = None, host: str = "claude") -> str:
    """The project's current notes. Give your `host`: claude, codex, copilot, cursor or gemini."""
    return ops.brief.brief(store, budget, host=host)


def recall(
    store: Store,
    query: str = "",
    limit: int = 10,
    section: str = "",
    tag: str = "",
    scope: str = "",
    status: str = "",
    author: str = "",
    since: str = "",
    before: str = "",
    substring: bool = False,
) -> str:
    """Search all of the memory, the archive too. With no query, list the newest entries."""
    only: dict[str, Any] = {
        "limit": limit,
        "section": section,
        "tags": [tag] if tag else [],
        "scope": scope,
        "status": status,
        "author": author,
        "since": since,
        "before": before,
    }
    if not query:
        return report.matches(ops.lookup.list_entries(store, **only), "these filters")
    rows = report.matches(ops.lookup.recall(store, query, substring=substring, **only), query)
    if any([section, tag, scope, status, author, since, before]):
        return rows
    return wording.under_entries(rows, ops.history.beside_entries(store, query))


def history(
    store: Store,
    query: str = "",
    id: str = "",
    passage: int = 0,
    limit: int = 10,
    since: str = "",
    branch: str = "",
    file: str = "",
) -> str:
    """Search past sessions, for "as we discussed" or an error seen before. With id, read one."""
    if id:
        return wording.whole(ops.history.history_show(store, id, query, passage=passage))
    found = ops.history.history(store, query, limit=limit, since=since, branch=branch, file=file)
    return wording.listing(found, "No past session matches.")


def learn(store: Store, done: bool = False) -> str:
    """The user's past messages and recurring errors, to propose rules from. done: mark the page."""
    return str(ops.learn.learn(store, done=done)["text"])


def show(
    store: Store,
    id: str,
    view: Literal["entry", "trace", "related", "patch"] = "entry",
    file: str = "",
    limit: int = 10,
) -> str:
    """One entry whole; or its history (trace), its neighbours (related), or a change's diff."""
    if view == "trace":
        return report.chain(ops.lookup.trace(store, id))
    if view == "related":
        return report.listing(ops.lookup.related(store, id, limit=limit), "Nothing is related.")
    if view == "patch" or file:
        return plain.shorten(report.patch(ops.changes.patch(store, id, file)), _MAX_PATCH)
    return report.whole(ops.lookup.show(store, id))


def review(store: Store, diff: bool = True) -> str:
    """Entries that contradict each other or whose code has changed. Settle with save or revise."""
    parts = [
        report.listing(ops.status.conflicts(store), "No conflicts."),
        report.listing(ops.status.stale(store, diff=diff), "Nothing is stale."),
    ]
    return "\n\n".join(parts)


def rules(store: Store, text: str = "") -> str:
    """The rules, with their stops. With text, try that rule's triggers on past sessions."""
    return (
        report.trial(ops.rules.rules_try(store, text))
        if text
        else report.rules(ops.rules.rules(store))
    )


def bundle(
    store: Store, tag: str = "", scope: str = "", budget: int = 6000, personal: bool = False
) -> str:
    """A hand-over note of the team's entries; with personal, the user's own too."""
    tags = [tag] if tag else []
    return ops.brief.bundle(store, tags=tags, scope=scope, budget=budget, personal=personal)


def changes(
    store: Store,
    query: str = "",
    file: str = "",
    branch: str = "",
    pull_request: bool = False,
    type: str = "",
    author: str = "",
    status: str = "",
    limit: int = 20,
) -> str:
    """List or search recorded code changes; or, with pull_request, sum up a branch."""
    if pull_request:
        return ops.changes.pull_request(store, branch)
    found = ops.changes.changes(
        store, query, file=file, type=type, branch=branch, author=author, status=status, limit=limit
    )
    return report.listing(found, "No changes match.")


def save(
    store: Store,
    section: str,
    text: str,
    supersedes: str = "",
    reason: str = "",
    sources: Names = None,
    tags: Names = None,
    anchors: Names = None,
    scope: str = "",
    expires: str = "",
    confidence: Optional[float] = None,
    personal: bool = False,
) -> str:
    """Remember one thing.

    section: Decisions, Gotchas, Conventions, Active Goals, Completed, Project Context (the team's)
    or Current State (personal). supersedes: the id that this corrects; reason: why. anchors: path
    or path#symbol. expires: YYYY-MM-DD. personal: not for the team, as for the user's corrections.
    """
    saved = ops.save.save(
        store,
        section,
        text,
        supersedes=supersedes,
        reason=reason,
        sources=sources or [],
        tags=tags or [],
        anchors=anchors or [],
        scope=scope,
        expires=expires,
        confidence=confidence,
        personal=personal,
    )
    return report.receipt("Saved", saved)


def checkpoint(
    store: Store, title: str, body: str = "", scope: str = "", tags: Names = None
) -> str:
    """Add to the personal log: where the work stands and what is next."""
    saved = ops.save.checkpoint(store, title, body, tags=tags or [], scope=scope)
    return report.receipt("Saved", saved)


def revise(
    store: Store,
    action: Literal[
        "retract", "confirm", "done", "archive", "merge", "move", "edit", "pin", "unpin"
    ],
    ids: list[str],
    text: str = "",
    section: str = "",
    scope: Optional[str] = None,
    to: str = "",
) -> str:
    """Change entries. Nothing is erased.

    retract (text: why), confirm (still true), done (a goal; text: the outcome), archive, merge
    (text: the condensed entry), move (section, scope, or if the user asks, to: team, personal or
    user; also restores), edit (text: the new wording), pin (keep in every brief) or unpin.
    """
    if not ids:
        raise MemloopError(f"{action} takes an id")
    if action in _FOR_SEVERAL:
        verb, operation = _FOR_SEVERAL[action]
        return report.receipt(verb, operation(store, ids))
    if action == "merge":
        return report.receipt("Saved", ops.revising.merge(store, ids, text or None))
    if len(ids) > 1:
        raise MemloopError(f"{action} takes one id")
    if action == "retract":
        return report.receipt("Retracted", ops.revising.retract(store, ids[0], text))
    if action == "edit":
        return report.receipt("Edited", ops.revising.edit(store, ids[0], text))
    if action == "done":
        return report.receipt("Saved", ops.revising.done(store, ids[0], text))
    return report.receipt(
        "Placed", ops.move.move(store, ids[0], section=section, scope=scope, to=to)
    )


def compress(store: Store, dry_run: bool = False, fit: bool = False) -> str:
    """Archive what is past its section's limit; with fit, until the file is under its own."""
    moved = ops.compress.compress(store, dry_run=dry_run, fit=fit)
    receipt = report.receipt("Would archive" if dry_run else "Archived", moved)
    return receipt or "Nothing is past its limit."


def capture(
    store: Store,
    reason: str,
    summary: str = "",
    type: Literal["", "feature", "fix", "refactor", "test", "docs", "chore"] = "",
    risks: Names = None,
    tests: Names = None,
    open_items: Names = None,
    scope: str = "",
    tags: Names = None,
    id: str = "",
    personal: bool = False,
) -> str:
    """Record the working tree's change and why it was made. Each open item becomes a goal."""
    recorded = ops.changes.capture(
        store,
        reason,
        summary=summary,
        type=type,
        risks=risks or [],
        tests=tests or [],
        open_items=open_items or [],
        personal=personal,
        scope=scope,
        tags=tags or [],
        id=id,
    )
    return report.receipt("Recorded", recorded)


def undo(store: Store) -> str:
    """Take back the last write."""
    return report.undone(**ops.taking_back.undo(store))


READING: list[Tool] = [brief, recall, show, review, rules, bundle, changes, history]
WRITING: list[Tool] = [save, checkpoint, revise, compress, capture, undo, learn]
