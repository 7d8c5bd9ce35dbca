"""Score the notes that come unasked, on a real project's prompts and failures.

`notes.jsonl` and the prompts in history are from its earlier sessions, and `events.jsonl` is from
its later ones. An event is a hit if one of its `relevant` notes is given.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks import real
from benchmarks.delivery import Rows, Tally, cell, given_for
from benchmarks.recall import fill, read
from benchmarks.scratch import print_table, project
from memloop.model.past import PastSession
from memloop.places.locate import find_folder
from memloop.store.store import Store


def run(corpus: Rows, events: Rows, earlier: list[PastSession]) -> Tally:
    tally: Tally = defaultdict(list)
    with project() as where:
        fill(where, corpus)
        real.record(where, earlier)
        store = Store(find_folder(str(where)))
        for event in events:
            kind, given = event["kind"], given_for(store, corpus, event["kind"], event["text"])
            tally[f"any {kind}"].append(bool(given))
            if event["relevant"]:
                tally[f"needed {kind}"].append(not given.isdisjoint(event["relevant"]))
            else:
                tally[f"needless {kind}"].append(bool(given))
        store.close()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("other", type=Path, help="another project's corpus.jsonl")
    parser.add_argument("--from", dest="start", default="2026-02-03", help="the events' first day")
    given = parser.parse_args()
    events = read(given.real / "events.jsonl")
    earlier = [each for each in real.sessions_of(given.real) if each.started < given.start]
    bare = run(real.notes_of(given.real, with_triggers=False), events, earlier)
    full = run(real.notes_of(given.real, with_triggers=True), events, earlier)
    first_day = run(real.notes_of(given.real, with_triggers=True), events, [])
    foreign = run(read(given.other), events, earlier)
    rows = [
        [f"{kind.title()}s, {how}", cell(tally[f"needed {kind}"]), cell(tally[f"needless {kind}"])]
        for kind in ("failure", "prompt")
        for how, tally in [("with triggers", full), ("without", bare)]
    ]
    cells = [cell(first_day[f"{kind} prompt"]) for kind in ("needed", "needless")]
    rows.append(["Prompts, with triggers and no history yet", *cells])
    rows.append(["Prompts, against another project's notes", "", cell(foreign["any prompt"])])
    print_table(["", "Needed note found", "Fires when none is needed"], rows)


if __name__ == "__main__":
    main()
