"""Fuse the ranking by words with similarity of meaning."""

from __future__ import annotations

import time

from memloop import libraries
from memloop.base import MemloopError, Progress
from memloop.index import Filter
from memloop.model.entry import STILL_TRUE
from memloop.safekeeping import local
from memloop.search import entries
from memloop.store import Store

_WORD_WEIGHT = 0.5
_UNRELATED = 0.2  # below this similarity, an entry that shares no word is not a match


_SECONDS_IN_A_HOOK = 5


class _OutOfTime(Exception):
    pass


def prepare(store: Store) -> None:
    """Install, download and embed all that `nearness` needs."""
    libraries.require("semantic")
    from memloop.search import embedding  # an optional extra

    embedding.load()
    for each in [store, *store.above()]:
        if candidates := entries.candidates(each.index, "", Filter(statuses=STILL_TRUE)):
            embedding.similarities(_vectors(each), "", [c.text for c in candidates], None)


def nearness(store: Store, text: str, only: Filter) -> dict[int, float]:
    """Measure each row's nearness in meaning. It never downloads, and a hook gives up early."""
    deadline = time.monotonic() + _SECONDS_IN_A_HOOK

    def watch_the_clock(task: str, done: int, total: int) -> None:
        if store.quickly and done < total and time.monotonic() > deadline:
            raise _OutOfTime

    candidates = entries.candidates(store.index, "", only)
    if not candidates:
        return {}
    try:
        if not libraries.are_installed("semantic"):
            raise MemloopError("the semantic libraries are missing")
        from memloop.search import embedding

        embedding.load(may_download=False)
        texts = [candidate.text for candidate in candidates]
        found = embedding.similarities(_vectors(store), text, texts, watch_the_clock)
    except (_OutOfTime, MemloopError):
        store.is_behind = True
        return {}
    return {candidate.row: similarity for candidate, similarity in zip(candidates, found)}


def fused(
    store: Store, query: str, only: Filter, limit: int, progress: Progress | None
) -> entries.Matches:
    libraries.require("semantic")
    from memloop.search import embedding  # an optional extra

    candidates = entries.candidates(store.index, query, only)
    if not candidates or not query:
        return entries.Matches([])
    path = _vectors(store)
    texts = [candidate.text for candidate in candidates]
    best_word_score = max(candidate.word_score for candidate in candidates) or 1
    ranking = []
    for candidate, similarity in zip(
        candidates, embedding.similarities(path, query, texts, progress)
    ):
        if candidate.word_score or similarity >= _UNRELATED:
            score = similarity + _WORD_WEIGHT * candidate.word_score / best_word_score
            ranking.append((candidate.is_withdrawn, -score, candidate.row))
    rows = [row for _, _, row in sorted(ranking)[:limit]]
    return entries.Matches(store.index.at_rows(rows), len(ranking) - len(rows))


def _vectors(store: Store) -> str:
    return store.folder.own(local.VECTORS) if store.prepare() else ":memory:"
