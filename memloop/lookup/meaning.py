"""Fuse the ranking by words with similarity of meaning."""

from __future__ import annotations

from memloop import libraries
from memloop.disk import local
from memloop.index import search
from memloop.index.filter import Filter
from memloop.progress import Progress
from memloop.store.store import Store

_WORD_WEIGHT = 0.5
_UNRELATED = 0.2  # below this similarity, an entry that shares no word is not a match


def fused(
    store: Store, query: str, only: Filter, limit: int, progress: Progress | None
) -> search.Matches:
    libraries.require("semantic")
    from memloop.index import semantic  # an optional extra

    candidates = search.candidates(store.index, query, only)
    if not candidates or not query:
        return search.Matches([])
    path = store.folder.own(local.VECTORS) if store.prepare() else ":memory:"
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
