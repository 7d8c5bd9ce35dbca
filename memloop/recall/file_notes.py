"""Choose the entries about a file that is read or edited."""

from __future__ import annotations

import re

from memloop.index import verdicts
from memloop.index.tables import Term
from memloop.model.entry import Entry
from memloop.recall.notes import WORTH_GIVING, Note
from memloop.store.store import Store

MOST_FOR_A_FILE = 200


def for_file(store: Store, path: str, in_hand: str) -> list[Note]:
    """List the notes about a file. Those on a function that the text in hand names come first."""
    notes = []
    for each in store.around(path):
        if name := each.folder.relative(path):
            notes += [Note(each, entry) for entry in _about(each, name)]
    names = set(re.findall(r"\w+", in_hand))

    def is_in_hand(entry: Entry) -> bool:
        return any(re.sub(r".*\W", "", anchor.symbol) in names for anchor in entry.anchors)

    return sorted(notes, key=lambda note: (not is_in_hand(note.entry), note.entry.is_cold))


def _about(store: Store, path: str) -> list[Entry]:
    """List the entries that name a file, or are anchored to it, its old name or its folder."""
    parts = path.split("/")
    places = ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
    places += verdicts.former_paths(store.index, path)
    anchored = store.index.having(Term.ANCHOR, places, WORTH_GIVING, MOST_FOR_A_FILE)
    return anchored + store.index.having(Term.PATH, [path], WORTH_GIVING, MOST_FOR_A_FILE)
