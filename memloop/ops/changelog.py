"""Read the change log: rows, patches and a pull-request summary."""

from __future__ import annotations

from memloop.changes import diff
from memloop.disk import patches
from memloop.errors import MemloopError, unknown
from memloop.format import names
from memloop.format.change import TYPES, Change
from memloop.format.entry import Entries
from memloop.index import search
from memloop.ops.filters import Filter
from memloop.ops.finding import listing
from memloop.store.store import Store
from memloop.text import plain

_HEADINGS = dict(zip(TYPES, ["Features", "Fixes", "Refactoring", "Tests", "Docs", "Chores"]))
_MAX_FILES = 60


def changes(
    store: Store,
    query: str = "",
    *,
    file: str = "",
    type: str = "",
    branch: str = "",
    author: str = "",
    status: str = "",
    limit: int = 20,
) -> Entries:
    """Change records, automatic ones too: newest first, or with a query best first and from both layers."""
    only = Filter(store, status=status or ("all" if query else "current"), author=author)
    only.add("kind = 'change'")
    if file:
        only.add("n IN (SELECT n FROM terms WHERE kind = 'changed' AND instr(term, ?))", file.removeprefix("./"))
    if type and type not in TYPES:
        raise unknown("type", type, TYPES)
    if type:
        only.add("text LIKE ?", f"{type}: %")
    if branch:
        only.add("branch = ?", branch)
    return search.ranked(store.index, query, only.where, only.values, limit) if query else listing(store, only, limit)


def patch(store: Store, id: str, file: str = "") -> str:
    """A change's diff; or only the hunks of the files whose path contains `file`."""
    entry = store.index.get(id)
    if entry.kind != "change":
        raise MemloopError(f"{entry.id} is not a change record, so it has no patch")
    text = patches.read(store.folder, entry.patch)
    if text is None:
        raise MemloopError(
            f"the patch of {entry.id} is not here: patches stay on the machine that captured them "
            f"({entry.author or 'unknown author'}) unless `memloop config share_patches on` is set there"
        )
    parts = [part for part in diff.split(text) if any(file in path for path in diff.paths_of(part)[:2])]
    if file and not parts:
        raise MemloopError(f"the patch has no file matching {file[:80]!r}; `memloop show {entry.id}` lists them")
    return "".join(parts)


def pull_request(store: Store, branch: str = "") -> str:
    """A summary in Markdown of a branch's described changes and of the decisions made on it."""
    branch = plain.visible(branch or store.folder.branch)
    on_branch = store.index.select("branch = ? AND state IN ('live', 'archived')", (branch,))[::-1]
    records = [entry for entry in on_branch if entry.kind == "change"]
    described = [Change.parse(entry.text) for entry in records if not entry.is_personal]
    sections = {
        heading: [" — ".join(filter(None, [c.summary, c.reason])) for c in described if c.type == type]
        for type, heading in _HEADINGS.items()
    }
    paths = list(dict.fromkeys(path for change in described for path in change.files))
    sections["Files"] = [f"`{path.replace('`', '')}`" for path in paths[:_MAX_FILES]]
    sections["Files"] += [f"and {len(paths) - _MAX_FILES} more"] * (len(paths) > _MAX_FILES)
    sections["Risks"] = [risk for change in described for risk in change.lists["risks"]]
    sections["Tests run"] = [test for change in described for test in change.lists["tests"]]
    sections["Decisions"] = [e.text for e in on_branch if e.section == names.DECISIONS and not e.is_personal]
    body = "".join(f"\n## {title}\n{_bullets(items)}" for title, items in sections.items() if items)
    waiting = len(records) - len(described)
    note = f"\n<!-- Left out: {plain.count(waiting, 'automatic record')}; `memloop capture REASON` adds one. -->\n"
    title = f"# Changes on {plain.for_model(branch) or 'a detached HEAD'}\n"
    return title + (body or "\nNo changes have been captured here.\n") + note * bool(waiting)


def _bullets(items: list[str]) -> str:
    return "".join(f"- {plain.one_line(plain.for_model(item))}\n" for item in dict.fromkeys(items))
