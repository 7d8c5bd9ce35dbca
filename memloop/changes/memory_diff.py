"""What a branch has done to the team's memory since it left the default branch."""

from __future__ import annotations

from memloop import git
from memloop.disk.folder import Folder
from memloop.format.page import Page
from memloop.index.loading import load, safe_entry
from memloop.model import files
from memloop.model.entry import Entry, Kind
from memloop.model.files import MemoryFile
from memloop.model.schema import Schema
from memloop.model.settle import settle
from memloop.records import Record, replace


class MemoryDiff(Record):
    added: list[Entry]
    corrected: list[tuple[Entry, Entry]]  # the old and the new
    retired: list[Entry]


def of_branch(folder: Folder, branch: str, schema: Schema) -> MemoryDiff:
    """For the branch that is checked out, what is not yet committed counts too."""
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
    for entry in after.values():
        was = before.get(entry.id)
        replaced = [before[id] for id in entry.supersedes if id in before]
        if entry.is_cold:
            continue
        if was and was.wording != entry.wording:
            diff.corrected.append((was, entry))
        elif not was and replaced:
            diff.corrected.extend((old, entry) for old in replaced)
        elif not was or was.is_cold:
            diff.added.append(entry)
    listed = {old.id for old, _ in diff.corrected}
    for entry in after.values():
        was = before.get(entry.id)
        if was and entry.is_cold and was.status is not entry.status and entry.id not in listed:
            diff.retired.append(entry)
    return diff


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
