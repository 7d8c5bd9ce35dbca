"""Fuse the word ranking with similarity of meaning."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from memloop import libraries
from memloop.disk import files, local
from memloop.format.entry import Entries
from memloop.index import search
from memloop.ops.filters import Filter
from memloop.store.store import Store

_WORD_WEIGHT = 0.5
_UNRELATED = 0.2  # below this similarity, an entry that shares no word is not a match


def fused(
    store: Store, query: str, only: Filter, limit: int, progress: Callable[[str, int, int], None] | None
) -> Entries:
    libraries.provide("semantic")
    from memloop.index.semantic import similarities

    listing = f"SELECT n, text, {search.RETIRED} FROM entries WHERE {only.where} ORDER BY rank DESC, id"
    rows = store.index.db.execute(listing, only.values).fetchall()
    if not rows or not query:
        return Entries()
    path = store.folder.own(local.VECTORS) if store.prepare() else ":memory:"
    try:
        nearness = similarities(path, query, [text for _, text, _ in rows], progress)
    except sqlite3.DatabaseError:
        files.remove(path)  # derived, like the index; the operation is run again
        raise
    by_words = search.scores(store.index, query, only.where, only.values)
    best = max(by_words.values(), default=0) or 1
    scored = [
        (retired, -(near + _WORD_WEIGHT * by_words.get(n, 0) / best), n)
        for (n, _, retired), near in zip(rows, nearness)
        if n in by_words or near >= _UNRELATED
    ]
    return search.fetch(store.index, [n for *_, n in sorted(scored)[:limit]], len(scored))
