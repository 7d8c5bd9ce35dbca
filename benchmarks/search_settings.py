"""Choose the search's settings by cross-validation: for each source, on all of the others.

Folders whose names differ only after a hyphen, such as locomo-26 and locomo-30, are one source.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.recall import Search, fill, methods, read
from benchmarks.scratch import print_table, project
from memloop.search import entries
from memloop.search.entries import Tuning

_CANDIDATES = [
    Tuning(first_line, nearness, word_weight)
    for first_line, nearness, word_weight in product([1, 1.5, 2, 3], [None, 0, 2, 10], [1, 2, 3])
    if nearness is not None or word_weight == 1
]
Scores = list[tuple[float, float]]  # for each query, its recall and its reciprocal rank


def scored(find: Search, queries: list[dict[str, Any]]) -> Scores:
    scores = []
    for query in queries:
        hits = [id in query["relevant"] for id in find(query["query"], query.get("before", ""))]
        first = 1 / (hits.index(True) + 1) if any(hits) else 0
        scores.append((sum(hits) / len(query["relevant"]), first))
    return scores


def cell(scores: Scores) -> str:
    return " / ".join(f"{mean(column):.3f}" for column in zip(*scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    in_use = entries.TUNING
    plain: dict[str, Scores] = defaultdict(list)
    ours: dict[Tuning, dict[str, Scores]] = defaultdict(lambda: defaultdict(list))
    for folder in parser.parse_args().folders:
        source = folder.name.partition("-")[0]
        corpus, queries = read(folder / "corpus.jsonl"), read(folder / "queries.jsonl")
        with project() as where:
            fill(where, corpus)
            searches = methods(where, corpus, semantic=False)
            plain[source] += scored(searches["Plain FTS5"], queries)
            for entries.TUNING in {*_CANDIDATES, in_use}:
                ours[entries.TUNING][source] += scored(searches["memloop"], queries)

    def best_on(sources: set[str]) -> Tuning:
        return max(_CANDIDATES, key=lambda t: mean(mean(map(sum, ours[t][s])) for s in sources))

    rows = []
    for source in plain:
        unseen = ours[best_on(set(plain) - {source})][source]
        rows.append([source, *map(cell, [plain[source], unseen, ours[in_use][source]])])
    print_table(["Recall@10 / MRR@10", "Plain FTS5", "Chosen on the others", "In use"], rows)
    print(f"\nBest on all: {best_on(set(plain)).as_dict()}")


if __name__ == "__main__":
    main()
