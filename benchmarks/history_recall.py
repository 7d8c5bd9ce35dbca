"""Score the search of history, beside plain FTS5, on folders of corpus.jsonl and queries.jsonl.

Where ids are like `D3:7`, the corpus is a dialogue: that is the seventh turn of the third session.
Otherwise each row is a session of one prompt, and each query is a whole pasted issue.
"""

from __future__ import annotations

import argparse
import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.recall import read
from benchmarks.scratch import print_table, project
from memloop import Memory
from memloop.state import safe_id

Rows = list[dict[str, Any]]
Search = Callable[[str], list[str]]  # a query, to ids in order


def session_of(id: str) -> str:
    return safe_id(id.partition(":")[0])


def import_as_transcripts(where: Path, sessions: dict[str, Rows]) -> None:
    for id, turns in sessions.items():
        records = [
            {
                "type": "assistant" if number % 2 else "user",
                "sessionId": id,
                "uuid": turn["id"],
                "timestamp": turn["date"],
                "message": {"content": turn["text"]},
            }
            for number, turn in enumerate(turns)
        ]
        (where / f"{id}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    Memory.open(where).configure("history_days", 18_000)
    Memory.open(where).history_import(where)


def plain_search(texts: dict[str, str]) -> Search:
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE plain USING fts5 (id UNINDEXED, text, tokenize = porter)")
    db.executemany("INSERT INTO plain VALUES (?, ?)", texts.items())

    def search(query: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in set(re.findall(r"\w+", query))) or '""'
        select = "SELECT id FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT 500"
        return [id for (id,) in db.execute(select, (words,))]

    return search


def turns_found(search: Search, queries: Rows) -> str:
    shares = [
        len(set(search(query["query"])[:10]) & set(query["relevant"])) / len(query["relevant"])
        for query in queries
    ]
    return f"{mean(shares):.3f}"


def sessions_found(search: Search, queries: Rows, dates: dict[str, str]) -> str:
    firsts, in_five = [], []
    for query in queries:
        found = [id for id in search(query["query"]) if dates[id] < query.get("before", "9")]
        wanted = set(map(session_of, query["relevant"]))
        firsts.append(not wanted.isdisjoint(found[:1]))
        in_five.append(not wanted.isdisjoint(found[:5]))
    return f"{mean(firsts):.0%} / {mean(in_five):.0%}"


def score(folder: Path) -> list[object]:
    corpus, queries = read(folder / "corpus.jsonl"), read(folder / "queries.jsonl")
    sessions: dict[str, Rows] = defaultdict(list)
    for turn in corpus:
        sessions[session_of(turn["id"])].append(turn)
    dates = {id: turns[0]["date"] for id, turns in sessions.items()}
    whole = {id: "\n".join(turn["text"] for turn in turns) for id, turns in sessions.items()}

    with project() as where:
        import_as_transcripts(where, sessions)
        memory = Memory.open(where)

        def best_sessions(query: str) -> list[str]:
            return [session["id"] for session in memory.history(query, limit=50)]

        def best_turns(query: str) -> list[str]:
            found = memory.history(query)
            return [sessions[s["id"]][number - 1]["id"] for s in found for number in s["to_read"]]

        row = [sessions_found(s, queries, dates) for s in (plain_search(whole), best_sessions)]
        if len(sessions) == len(corpus):
            return [folder.name, len(queries), *row, "", ""]
        plain_turns = plain_search({turn["id"]: turn["text"] for turn in corpus})
        row += [turns_found(search, queries) for search in (plain_turns, best_turns)]
        return [folder.name, len(queries), *row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    header = ["Set", "Queries", "Sessions, FTS5", "memloop", "Turns, FTS5", "memloop"]
    print_table(header, [score(folder) for folder in parser.parse_args().folders])


if __name__ == "__main__":
    main()
