"""Score the pointer and `learn`'s first page.

DECIDED has `tasks.jsonl` (`prompt`, `chats`) and `decoys.jsonl`. REAL has `prompts.jsonl`.
"""

from __future__ import annotations

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

from benchmarks import real
from benchmarks.recall import read
from benchmarks.scratch import print_table, project
from memloop import Memory
from memloop.history.records import History
from memloop.model.past import PastSession, Said
from memloop.recall import past
from memloop.text import plain
from memloop.text.sayings import own_words

Chat = list[dict[str, str]]
_SIZES = (20, 80, 3000)


def as_session(name: str, day: int, chat: Chat) -> PastSession:
    turns = [(Said.PROMPT if said["role"] == "user" else Said.REPLY, said["text"]) for said in chat]
    return real.session(name, f"2026-03-{day:02}T09:00:00Z", turns)


def named(history: History, prompt: str) -> list[str]:
    found = (
        past.sessions_matching(history.folder, prompt, "") if past.is_worth_a_search(prompt) else []
    )
    return [session.id for session in found]


def padding(sessions: list[PastSession], count: int) -> list[PastSession]:
    """Make sessions out of others' passages, drawn at random."""
    chance = random.Random(1)
    turns = [(passage.kind, passage.text) for each in sessions for passage in each.passages]
    time = "2026-02-01T09:00:00Z"
    return [real.session(f"pad{n}", time, chance.sample(turns, 8)) for n in range(count)]


def deciding_chats(decided: Path, others: list[PastSession], size: int) -> list[str]:
    """Count the tasks whose deciding chat is named first, and those where only others are named."""
    tasks = read(decided / "tasks.jsonl")
    lines = (decided / "decoys.jsonl").read_text("utf-8").splitlines()
    decoys = [as_session(f"decoy{n}", 1, json.loads(line)) for n, line in enumerate(lines)]
    decoys += padding(decoys + others, size - len(decoys))
    first = wrong = 0
    with project() as where:
        real.record(where, decoys[: size - 1])
        for task in tasks:
            chats = [as_session(f"chat{n}", n + 2, chat) for n, chat in enumerate(task["chats"])]
            history = real.record(where, chats)
            found = named(history, task["prompt"])
            first += found[:1] == [chats[-1].id]
            wrong += bool(found) and chats[-1].id not in found
            for chat in chats:
                history.remove(chat.id)
    return [f"{first} of {len(tasks)}", str(wrong)]


def pointers_on_real_prompts(sessions: list[PastSession], size: int) -> str:
    """Replay the sessions in order, each against at most so many before it."""
    asked = pointed = 0
    with project() as where:
        history = real.record(where, padding(sessions[:100], size - len(sessions)))
        for at, session in enumerate(sessions):
            known = {sessions[at - 1].id}  # the one that was handed on
            for passage in session.passages:
                new = set(named(history, passage.text)) - known
                asked, pointed = asked + 1, pointed + bool(new)
                known |= new
            if at >= size:
                history.remove(sessions[at - size].id)
            history = real.record(where, [session])
    return f"{pointed / asked:.1%} of {asked:,}"


def repeats_on_the_first_page(folder: Path, sessions: list[PastSession]) -> str:
    with project() as where:
        real.record(where, sessions)
        page = plain.as_said(Memory.open(where).learn()["text"])
    shown: dict[str, int] = defaultdict(int)
    for row in read(folder / "prompts.jsonl"):
        if row.get("repeat"):
            shown[row["repeat"]] += f"] {plain.as_said(own_words(row['text']))[:100]}" in page
    return f"{sum(count >= 2 for count in shown.values())} of {len(shown)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decided", type=Path)
    parser.add_argument("real", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=_SIZES)
    given = parser.parse_args()
    sessions = real.sessions_of(given.real)
    rows = [
        [
            f"{size:,}",
            *deciding_chats(given.decided, sessions, size),
            pointers_on_real_prompts(sessions, size),
        ]
        for size in given.sizes
    ]
    print_table(["Sessions", "Deciding chat first", "Only others", "Real prompts with one"], rows)
    shown = repeats_on_the_first_page(given.real, sessions)
    print(f"\nRepeated instructions with two instances on the first page: {shown}")


if __name__ == "__main__":
    main()
