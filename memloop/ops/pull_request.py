from __future__ import annotations

from collections.abc import Iterable

from memloop.anchors.marks import Marks
from memloop.changes import memory_diff
from memloop.index.filter import Filter
from memloop.model.change import Change
from memloop.model.context import before
from memloop.model.entry import STILL_TRUE, Entry, Kind, Status
from memloop.model.sections import Role
from memloop.results import Result
from memloop.store.store import Store
from memloop.text import plain

_HEADINGS = {
    "feature": "Features",
    "fix": "Fixes",
    "refactor": "Refactoring",
    "test": "Tests",
    "docs": "Docs",
    "chore": "Chores",
}
_MAX_FILES = 60


def pull_request(store: Store, branch: str = "") -> str:
    """A summary in Markdown of a branch's described changes, and of what it did to the memory."""
    branch = plain.visible(branch or store.folder.branch)
    only = Filter(statuses=(*STILL_TRUE, Status.EXPIRED), branch=branch)
    on_branch = store.index.select(only)[::-1]
    shared = [entry for entry in on_branch if entry.file.is_shared]
    changes = [Change.parse(entry.text) for entry in shared if entry.kind is Kind.CHANGE]

    body = ""
    for change_type, heading in _HEADINGS.items():
        body += _section(heading, [_line(c) for c in changes if c.type == change_type])
    body += _section("Files", _files(changes))
    body += _section("Risks", [risk for change in changes for risk in change.risks])
    body += _section("Tests run", [test for change in changes for test in change.tests])
    body += _section(
        "Decisions", [before(e.context, e.text) for e in shared if e.role is Role.DECISIONS]
    )
    body += _memory(store, branch)

    text = f"# Changes on {plain.for_model(branch) or 'a detached HEAD'}\n"
    text += body or "\nNo changes have been captured here.\n"
    if waiting := sum(entry.is_personal and entry.kind is Kind.CHANGE for entry in on_branch):
        records = plain.count(waiting, "automatic record")
        text += f"\n<!-- Left out: {records}; `memloop capture REASON` adds one. -->\n"
    return text


def _memory(store: Store, branch: str) -> str:
    diff = memory_diff.of_branch(store.folder, branch, store.schema)
    grant = store.grant
    marks = Marks(store)

    def may_show(*entries: Entry) -> bool:
        return not grant or all(grant.may_read(entry.scope) for entry in entries)

    added = [_note(store, marks, entry) for entry in diff.added if may_show(entry)]
    corrected = [
        f"{_note(store, marks, new)} (was: {_gist(old)})"
        for old, new in diff.corrected
        if may_show(old, new)
    ]
    retired = [
        f"{_note(store, marks, entry)} ({_fate(entry)})"
        for entry in diff.retired
        if may_show(entry)
    ]
    return (
        _section("Memory: added", added)
        + _section("Memory: corrected", corrected)
        + _section("Memory: retired", retired)
    )


def _note(store: Store, marks: Marks, entry: Entry) -> str:
    opponents = [dispute.other for dispute in store.index.disputes_of(entry.id)]
    mark = f" (contested by {', '.join(opponents)})" if opponents else ""
    if stale := marks.on(Result(entry)).stale:
        mark += f" (stale: {stale})"
    return f"{entry.section} `{entry.id}`{mark}: {_gist(entry)}"


def _gist(entry: Entry) -> str:
    return plain.inline(before(entry.context, entry.text), 300)


def _fate(entry: Entry) -> str:
    last = entry.life[-1:]
    return f"{last[0].action}: {last[0].detail}" if last and last[0].detail else str(entry.status)


def _line(change: Change) -> str:
    return " — ".join(filter(None, [change.summary, change.reason]))


def _files(changes: list[Change]) -> list[str]:
    paths = list(dict.fromkeys(path for change in changes for path in change.files))
    lines = [f"`{path.replace('`', '')}`" for path in paths[:_MAX_FILES]]
    if len(paths) > _MAX_FILES:
        lines.append(f"and {len(paths) - _MAX_FILES} more")
    return lines


def _section(title: str, items: Iterable[str]) -> str:
    bullets = "".join(
        f"- {plain.one_line(plain.for_model(item))}\n" for item in dict.fromkeys(items)
    )
    return f"\n## {title}\n{bullets}" if bullets else ""
