"""Fuse the ranking by words with similarity of meaning."""

from __future__ import annotations

import time

from memloop import libraries
from memloop.disk import local
from memloop.errors import MemloopError, Progress
from memloop.index import search
from memloop.index.filter import Filter
from memloop.model.entry import STILL_TRUE
from memloop.store.store import Store

_WORD_WEIGHT = 0.5
_UNRELATED = 0.2  # below this similarity, an entry that shares no word is not a match


_SECONDS_IN_A_HOOK = 5


class _OutOfTime(Exception):
    pass


def prepare(store: Store) -> None:
    """Install, download and embed all that `nearness` needs."""
    libraries.require("semantic")
    from memloop.index import semantic  # an optional extra

    semantic.load()
    for each in [store, *store.above()]:
        if candidates := search.candidates(each.index, "", Filter(statuses=STILL_TRUE)):
            semantic.similarities(_vectors(each), "", [c.text for c in candidates], None)


def nearness(store: Store, text: str, only: Filter) -> dict[int, float]:
    """By row. It never downloads, and in a hook it gives up early; then it is empty."""
    deadline = time.monotonic() + _SECONDS_IN_A_HOOK

    def watch_the_clock(task: str, done: int, total: int) -> None:
        if store.quickly and done < total and time.monotonic() > deadline:
            raise _OutOfTime

    candidates = search.candidates(store.index, "", only)
    if not candidates:
        return {}
    try:
        if not libraries.are_installed("semantic"):
            raise MemloopError("the semantic libraries are missing")
        from memloop.index import semantic

        semantic.load(may_download=False)
        texts = [candidate.text for candidate in candidates]
        found = semantic.similarities(_vectors(store), text, texts, watch_the_clock)
    except (_OutOfTime, MemloopError):
        store.is_behind = True
        return {}
    return {candidate.row: similarity for candidate, similarity in zip(candidates, found)}


def fused(
    store: Store, query: str, only: Filter, limit: int, progress: Progress | None
) -> search.Matches:
    libraries.require("semantic")
    from memloop.index import semantic  # an optional extra

    candidates = search.candidates(store.index, query, only)
    if not candidates or not query:
        return search.Matches([])
    path = _vectors(store)
    texts = [candidate.text for candidate in candidates]
    best_word_score = max(candidate.word_score for candidate in candidates) or 1
    ranking = []
    for candidate, similarity in zip(
        candidates, semantic.similarities(path, query, texts, progress)
    ):
        if candidate.word_score or similarity >= _UNRELATED:
            score = similarity + _WORD_WEIGHT * candidate.word_score / best_word_score
            ranking.append((candidate.is_withdrawn, -score, candidate.row))
    rows = [row for _, _, row in sorted(ranking)[:limit]]
    return search.Matches(store.index.at_rows(rows), len(ranking) - len(rows))


def _vectors(store: Store) -> str:
    return store.folder.own(local.VECTORS) if store.prepare() else ":memory:"
