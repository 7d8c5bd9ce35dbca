"""Sum up a branch's changes, and what it did to the memory, for a pull request."""

from __future__ import annotations

from collections.abc import Iterable

from memloop import git
from memloop.anchors.marks import Marks
from memloop.format.page import Page
from memloop.index.filter import Filter
from memloop.index.loading import load, safe_entry
from memloop.model import files
from memloop.model.change import Change
from memloop.model.context import before
from memloop.model.entry import STILL_TRUE, Entry, Kind, Status
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema
from memloop.model.sections import Role
from memloop.model.settle import settle
from memloop.places.folder import Folder
from memloop.records import Record, replace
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
    """Sum up a branch's described changes, and what it did to the memory, in Markdown."""
    branch = plain.visible(branch or store.folder.branch)
    only = Filter(statuses=(*STILL_TRUE, Status.EXPIRED), branch=branch)
    on_branch = store.index.select(only)[::-1]
    shared = [entry for entry in on_branch if entry.file.is_shared]
    body = _changes(shared) + _decisions(shared) + _memory(store, branch)

    text = f"# Changes on {plain.for_model(branch) or 'a detached HEAD'}\n"
    text += body or "\nNo changes have been captured here.\n"
    if waiting := sum(entry.is_personal and entry.kind is Kind.CHANGE for entry in on_branch):
        records = plain.count(waiting, "automatic record")
        text += f"\n<!-- Left out: {records}; `memloop capture REASON` adds one. -->\n"
    return text


def _changes(entries: list[Entry]) -> str:
    changes = [Change.parse(entry.text) for entry in entries if entry.kind is Kind.CHANGE]
    text = ""
    for change_type, heading in _HEADINGS.items():
        text += _section(heading, [_line(c) for c in changes if c.type == change_type])
    text += _section("Files", _files(changes))
    text += _section("Risks", [risk for change in changes for risk in change.risks])
    return text + _section("Tests run", [test for change in changes for test in change.tests])


def _decisions(entries: list[Entry]) -> str:
    decisions = [entry for entry in entries if entry.role is Role.DECISIONS]
    return _section("Decisions", [before(entry.context, entry.text) for entry in decisions])


def _memory(store: Store, branch: str) -> str:
    diff = of_branch(store.folder, branch, store.schema)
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


class MemoryDiff(Record):
    added: list[Entry]
    corrected: list[tuple[Entry, Entry]]  # the old and the new
    retired: list[Entry]


def of_branch(folder: Folder, branch: str, schema: Schema) -> MemoryDiff:
    """Compare a branch's memory with its base. The one checked out counts uncommitted work."""
    tip = "" if branch == folder.branch else git.commit_id(folder.project, branch)
    if not folder.checkout or not folder.exists or not (tip or branch == folder.branch):
        return MemoryDiff([], [], [])
    old = _sources(folder, git.fork_point(folder.project, tip or "HEAD"))
    new = _sources(folder, tip) if tip else _working_sources(folder)
    # An entry that changed is in a file that changed, or has its earlier copy in any other.
    changed = {file for file in {*old, *new} if old.get(file) != new.get(file)}
    after = _notes({file: new[file] for file in changed & set(new)}, schema)
    return _compared(_notes(old, schema), after)


def _compared(before: dict[str, Entry], after: dict[str, Entry]) -> MemoryDiff:
    diff = MemoryDiff([], [], [])
    hot = [entry for entry in after.values() if not entry.is_cold]
    for entry in hot:
        if earlier := _corrected_by(entry, before):
            diff.corrected.extend((old, entry) for old in earlier)
        elif entry.id not in before or before[entry.id].is_cold:
            diff.added.append(entry)
    diff.retired.extend(_retired(before, after, but={old.id for old, _ in diff.corrected}))
    return diff


def _corrected_by(entry: Entry, before: dict[str, Entry]) -> list[Entry]:
    if was := before.get(entry.id):
        return [was] if was.wording != entry.wording else []
    return [before[id] for id in entry.supersedes if id in before]


def _retired(before: dict[str, Entry], after: dict[str, Entry], but: set[str]) -> list[Entry]:
    cold = [entry for entry in after.values() if entry.is_cold and entry.id not in but]
    return [e for e in cold if e.id in before and before[e.id].status is not e.status]


def _sources(folder: Folder, commit: str) -> dict[MemoryFile, str]:
    sources = {}
    for name in git.files_at(folder.team, commit) if commit else []:
        file = files.named(name)
        if file.is_shared and file.is_writable:
            data = git.file_at(folder.team, commit, name) or b""
            sources[file] = data.decode("utf-8", "replace")
    return sources


def _working_sources(folder: Folder) -> dict[MemoryFile, str]:
    shared = (file for file in folder.pages() if file.is_shared and file.is_writable)
    return {file: load(folder, file)[0] for file in shared}


def _notes(sources: dict[MemoryFile, str], schema: Schema) -> dict[str, Entry]:
    slots = [(f, slot) for f in sorted(sources, key=str) for slot in Page(f, sources[f]).slots]
    copies = [safe_entry(file, slot, schema) for file, slot in slots]
    outcomes = settle([copy for copy in copies if copy.kind is Kind.NOTE])
    return {o.id: replace(o.copy, id=o.id, status=o.status) for o in outcomes if o.is_shown}
