"""Score the notes that come unasked, on folders of corpus.jsonl, queries.jsonl and negatives.jsonl.

A query is a hit if one of its notes is given. A negative fires if any note is. There are no
triggers and no history. A memory of 20 has the entries for four queries and others by chance, and
one of 10,000 is padded with bug reports and Python's docstrings.

The queries in `benchmarks/data/` are model-written, and easier than real ones. The thresholds were
developed on `delivery-dev`, and `delivery-test` was held out.
"""

from __future__ import annotations

import argparse
import random
import re
import sysconfig
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.recall import fill, read
from benchmarks.scratch import print_table, project
from memloop import Memory
from memloop.places.locate import find_folder
from memloop.recall import notes
from memloop.rules import in_force
from memloop.store.store import Store

Rows = list[dict[str, Any]]
Tally = dict[str, list[bool]]

_SMALL = 20
_LARGE = 10_000
_COLUMNS = ["Prompts", "Failures", "Prompts that need none", "Failures that need none"]


def given_for(store: Store, corpus: Rows, kind: str, text: str) -> set[str]:
    """Return the ids, as the corpus has them, of the notes for a prompt or a failure."""
    if kind == "prompt":
        found = notes.for_prompt(store, text)
    else:
        found = in_force.for_error(store, text)
        found += notes.for_failure(store, text)
    return {corpus[int(note.entry.id[1:])]["id"] for note in found[: notes.AT_ONCE]}


def run(corpus: Rows, queries: Rows, semantic: bool, tally: Tally) -> None:
    with project() as where:
        fill(where, corpus)
        Memory.open(where).configure("semantic_notes", semantic)
        store = Store(find_folder(str(where)))
        for query in queries:
            column = "Prompts" if query["kind"] == "prompt" else "Failures"
            given = given_for(store, corpus, query["kind"], query["query"])
            if "relevant" in query:
                tally[column].append(not given.isdisjoint(query["relevant"]))
            else:
                tally[f"{column} that need none"].append(bool(given))
        store.close()


def in_small_memories(corpus: Rows, queries: Rows, negatives: Rows, semantic: bool) -> Tally:
    """Each has the first note of four queries, and other notes by chance."""
    chance = random.Random(1)
    tally: Tally = defaultdict(list)
    for start in range(0, len(queries), 4):
        asked = queries[start : start + 4]
        wanted = {query["relevant"][0] for query in asked}
        shuffled = chance.sample(corpus, len(corpus))
        small = sorted(shuffled, key=lambda row: row["id"] not in wanted)[:_SMALL]
        run(small, asked + negatives, semantic, tally)
    return tally


def padding(folders: list[Path], length: int) -> Rows:
    """Other projects' text, and then Python's docstrings, in pieces of a note's length."""
    texts = [row["text"] for folder in folders for row in read(folder / "corpus.jsonl")]
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("**/*.py")):
        if {"site-packages", "test"}.isdisjoint(path.parts):
            texts += re.findall(r'(?s):\s+"""(.*?)"""', path.read_text("utf-8", "replace"))
    return [
        {"id": "padding", "date": "2026-01-01", "text": text[at : at + length]}
        for text in (" ".join(text.split()) for text in texts)
        for at in range(0, len(text) - length // 10, length)
    ]


def cell(results: list[bool]) -> str:
    return f"{sum(results) / len(results):.0%} of {len(results):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--corpus", type=Path, help="corpus.jsonl for a folder that has none")
    parser.add_argument("--pad", type=Path, nargs="+", default=[], help="recall sets to add")
    parser.add_argument("--semantic", action="store_true", help="with semantic_notes on")
    given = parser.parse_args()
    rows = []
    for folder in given.folders:
        own_corpus = folder / "corpus.jsonl"
        if not own_corpus.exists() and not given.corpus:
            parser.error(f"{folder} has no corpus.jsonl; name one with --corpus")
        corpus = read(own_corpus if own_corpus.exists() else given.corpus)
        queries, negatives = read(folder / "queries.jsonl"), read(folder / "negatives.jsonl")
        tallies = {_SMALL: in_small_memories(corpus, queries, negatives, given.semantic)}
        usual_length = sum(len(row["text"]) for row in corpus) // len(corpus)
        for memory in (corpus, [*corpus, *padding(given.pad, min(usual_length, 280))][:_LARGE]):
            tallies[len(memory)] = defaultdict(list)
            run(memory, queries + negatives, given.semantic, tallies[len(memory)])
        for size, tally in tallies.items():
            rows.append([folder.name, f"{size:,}", *(cell(tally[name]) for name in _COLUMNS)])
    print_table(["Set", "Entries", *_COLUMNS], rows)


if __name__ == "__main__":
    main()
