"""Look entries up: recall, list and show."""

from __future__ import annotations

from memloop.errors import MemloopError
from memloop.format.entry import Entries, Entry
from memloop.index import search
from memloop.ops.filters import Filter
from memloop.text import excerpts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from memloop.store.store import Store

_MAX_QUERY = 2000
_MIN_ID_PREFIX = 4


def recall(
    store: Store,
    query: str,
    *,
    limit: int = 10,
    substring: bool = False,
    semantic: bool = False,
    section: str = "",
    status: str = "",
    tags: Sequence[str] = (),
    scope: str = "",
    author: str = "",
    since: str = "",
    before: str = "",
    progress: Callable[[str, int, int], None] | None = None,
) -> Entries:
    """Search both layers, best first. With `substring`, every word must appear as typed, newest first."""
    query = query[:_MAX_QUERY].encode("utf-8", "replace").decode().replace("\0", " ").strip()
    only, limit = Filter(store, section, status, tags, scope, author, since, before), _checked(limit)
    if substring:
        found = search.containing(store.index, query, only.where, only.values, limit)
    elif semantic:
        from memloop.ops.meaning import fused

        found = fused(store, query, only, limit, progress)
    else:
        found = _ranked(store, query, only, limit)
    if not found and query and not author:
        found = _by_author(store, query, only, limit)
    terms = search.terms(query)
    for entry in found:
        entry.excerpt = excerpts.around(entry.text, terms)
    return found


def entries(
    store: Store,
    *,
    limit: int | None = None,
    section: str = "",
    status: str = "",
    tags: Sequence[str] = (),
    scope: str = "",
    author: str = "",
    since: str = "",
    before: str = "",
) -> Entries:
    """The live and contested entries, newest first; with `status="all"`, every entry."""
    only = Filter(store, section, status or "current", tags, scope, author, since, before)
    return listing(store, only, limit)


def show(store: Store, id: str) -> Entry:
    """The entry with this id. Any unique prefix of an id will do."""
    return store.index.get(id)


def listing(store: Store, only: Filter, limit: int | None) -> Entries:
    found = store.index.select(only.where, only.values, -1 if limit is None else _checked(limit))
    return Entries(found, more=store.index.count(only.where, only.values) - len(found) if len(found) == limit else 0)


def _ranked(store: Store, query: str, only: Filter, limit: int) -> Entries:
    index, prefix = store.index, query.strip("[]")
    found = search.ranked(index, query, only.where, only.values, limit)
    if len(prefix) >= _MIN_ID_PREFIX and prefix.isalnum() and not prefix.isalpha():
        named = index.select(f"id >= ? AND id < ? AND {only.where}", (prefix, prefix + "~", *only.values), limit)
        found[:] = [*named, *(entry for entry in found if entry not in named)][:limit]
    # Punctuation, part of a word and a single Chinese character are not in the word index.
    return found or search.containing(index, query, only.where, only.values, limit)


def _by_author(store: Store, name: str, only: Filter, limit: int) -> Entries:
    only.add("instr(author || ' <', ? || ' <') = 1", name.strip('"'))  # the whole name, with or without an address
    return listing(store, only, limit)


def _checked(limit: int) -> int:
    if limit < 1:
        raise MemloopError("--limit must be 1 or more")
    return min(limit, 10**9)
