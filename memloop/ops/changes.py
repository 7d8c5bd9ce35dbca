"""Find change records, and read their diffs."""

from __future__ import annotations

from memloop.changes import diff
from memloop.errors import MemloopError
from memloop.model.change import check_type
from memloop.model.entry import Kind
from memloop.records import replace
from memloop.results import Results
from memloop.search import entries, filters
from memloop.store import patches
from memloop.store.store import Store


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
) -> Results:
    """Change records, automatic ones too: newest first, or with a query best first."""
    check_type(type)
    only = replace(
        filters.parse(store, status=status or ("all" if query else "current"), author=author),
        kinds=(Kind.CHANGE,),
        changed_path_contains=file.removeprefix("./"),
        text_starts=f"{type}: " if type else "",
        branch=branch or None,
    )
    if not query:
        return filters.newest(store, only, limit)
    found = entries.ranked(store.index, query, only, filters.checked_limit(limit))
    return Results.of(found.entries, more=found.more)


def patch(store: Store, id: str, file: str = "") -> str:
    """Return a change's diff, or only the hunks of the files whose path contains `file`."""
    entry = store.index.get(id)
    if entry.kind is not Kind.CHANGE:
        raise MemloopError(f"{entry.id} is not a change record, so it has no patch")
    text = patches.read(store.folder, entry.patch)
    if text is None:
        raise MemloopError(
            f"the patch of {entry.id} is not here: patches stay on the machine that captured them "
            f"({entry.author or 'unknown author'}) unless `memloop config share_patches on` is set "
            "there"
        )
    if not file:
        return text
    parts = [part for part in diff.split(text) if any(file in path for path in diff.paths_of(part))]
    if not parts:
        raise MemloopError(
            f"the patch has no file matching {file[:80]!r}; `memloop show {entry.id}` lists them"
        )
    return "".join(parts)
