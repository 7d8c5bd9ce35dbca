"""Score recall on folders of labelled queries, beside substrings and plain FTS5.

A folder has `corpus.jsonl` (`id`, `text`, `date`), which is imported into a real store, and
`queries.jsonl` (`query`, `relevant`). A query with `before` is scored on earlier entries only.
`negatives.jsonl` is optional. The substring search wants every word, and plain FTS5 any word.
"""

from __future__ import annotations

import argparse
import json
import re
import sqlite3
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.scratch import print_table, project
from memloop import Memory
from memloop.base import replace
from memloop.places.locate import find_folder
from memloop.recall import notes
from memloop.store.store import Store
from memloop.text import dates

Search = Callable[[str, str], list[str]]  # a query and a `before` date, to the ten best ids


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip()]


def fill(where: Path, corpus: list[dict[str, Any]]) -> None:
    fields = {"kind": "note", "section": "Notes", "file": "archive.md", "cold": True}
    entries = [
        {**fields, "id": f"e{n}", "text": row["text"], "time": row["date"]}
        for n, row in enumerate(corpus)
    ]
    (where / "corpus.json").write_text(
        json.dumps({"format": "memloop-export", "version": 1, "entries": entries})
    )
    Memory.open(where).import_from(where / "corpus.json")


def methods(where: Path, corpus: list[dict[str, Any]], semantic: bool) -> dict[str, Search]:
    db = sqlite3.connect(":memory:")
    db.execute(
        "CREATE VIRTUAL TABLE plain USING fts5 "
        "(id UNINDEXED, date UNINDEXED, text, tokenize = porter)"
    )
    db.executemany("INSERT INTO plain VALUES (:id, :date, :text)", corpus)
    newest_first = sorted(corpus, key=lambda row: row["date"], reverse=True)

    def substring(query: str, before: str) -> list[str]:
        earlier = (row for row in newest_first if row["date"] < (before or "9"))
        return [
            row["id"]
            for row in earlier
            if all(w in row["text"].lower() for w in query.lower().split())
        ][:10]

    def plain(query: str, before: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        select = "SELECT id FROM plain WHERE plain MATCH ? AND date < ? ORDER BY rank LIMIT 10"
        return [id for (id,) in db.execute(select, (words, before or "9"))]

    def memloop(semantic: bool) -> Search:
        recall = Memory.open(where).recall
        return lambda query, before: [
            corpus[int(e.id[1:])]["id"] for e in recall(query, before=before, semantic=semantic)
        ]

    found = {"Substring": substring, "Plain FTS5": plain, "memloop": memloop(False)}
    return {**found, "`--semantic`": memloop(True)} if semantic else found


def score(search: Search, queries: list[dict[str, Any]]) -> str:
    recalls, reciprocals = [], []
    for query in queries:
        hits = [id in query["relevant"] for id in search(query["query"], query.get("before", ""))]
        recalls.append(sum(hits) / len(query["relevant"]))
        reciprocals.append(1 / (hits.index(True) + 1) if any(hits) else 0)
    return f"{mean(recalls):.3f} / {mean(reciprocals):.3f}"


def unasked_rate(where: Path, queries: list[dict[str, Any]]) -> str:
    """How often a query, as a prompt, brings an entry from before its own date."""
    store = Store(find_folder(str(where)))
    fired = 0
    for query in queries:
        only = replace(notes.WORTH_GIVING, before=dates.normal(query.get("before", "")))
        fired += bool(notes.for_prompt(store, query["query"], only))
    store.close()
    return f"{fired} of {len(queries)} ({fired / len(queries):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--semantic", action="store_true", help="score `recall --semantic` too")
    given = parser.parse_args()
    rows, remarks, names = [], [], []
    for folder in given.folders:
        corpus, queries = read(folder / "corpus.jsonl"), read(folder / "queries.jsonl")
        with project() as where:
            fill(where, corpus)
            searches = methods(where, corpus, given.semantic)
            names = list(searches)
            rows.append(
                [
                    folder.name,
                    len(queries),
                    *(score(search, queries) for search in searches.values()),
                ]
            )
            if (folder / "negatives.jsonl").exists():
                rates = [
                    unasked_rate(where, found)
                    for found in (read(folder / "negatives.jsonl"), queries)
                ]
                remarks.append(
                    f"{folder.name}: notes came on {rates[0]} negatives, and {rates[1]} queries."
                )
    print_table(["Recall@10 / MRR@10", "Queries", *names], rows)
    print("", *remarks, sep="\n")


if __name__ == "__main__":
    main()
