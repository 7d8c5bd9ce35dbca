"""Replay a project's prompts in order, and score the cue. REAL has `prompts.jsonl`.

A repeat is an instance of an instruction that an earlier session had too. It is spared if, before
it, an instance of that instruction got a cue, since the model could have saved the rule then.
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks import real
from benchmarks.recall import read
from benchmarks.scratch import print_table, project
from memloop.places.locate import find_folder
from memloop.recall import past
from memloop.store.store import Store
from memloop.text.speakers import Speaker, heard

_FIRST_LATER_DAY = "2026-02-03"


def replay(folder: Path) -> dict[str, Counter[str]]:
    rows = defaultdict(list)
    for row in read(folder / "prompts.jsonl"):
        rows[str(row["session"])].append(row)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    first_session: dict[str, str] = {}
    cued: set[str] = set()
    with project() as where:
        for session in real.sessions_of(folder):
            name, store = session.id.partition("-")[2], Store(find_folder(str(where)))
            count = counts["Later" if session.started >= _FIRST_LATER_DAY else "Earlier"]
            for row in rows[name]:
                if heard(row["text"]).speaker not in (Speaker.PERSON, Speaker.COMMAND):
                    continue
                is_given = bool(past.cue_for(store, row["text"], session.id))
                count.update(prompts=1, cues=is_given)
                instruction = row.get("repeat")
                if instruction and first_session.setdefault(instruction, name) != name:
                    count.update(repeats=1, spared=instruction in cued, noticed=is_given)
                if instruction and is_given:
                    cued.add(instruction)
            store.close()
            real.record(where, [session])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    counts = replay(parser.parse_args().real)
    counts["All"] = counts["Earlier"] + counts["Later"]
    shares = [("spared", "repeats"), ("noticed", "repeats"), ("cues", "prompts")]
    rows = [
        [name, *(f"{count[part] / count[whole]:.1%} of {count[whole]:,}" for part, whole in shares)]
        for name, count in counts.items()
    ]
    print_table(["Sessions", "Repeats after a cue", "Repeats with one", "Prompts with one"], rows)


if __name__ == "__main__":
    main()
