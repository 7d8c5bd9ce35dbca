"""Choose the entries about a file that is read or edited, those about the code in hand first."""

from __future__ import annotations

import os
import re

from memloop.anchors import lines
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.index import verdicts
from memloop.index.tables import Term
from memloop.model.anchor import LINES_WITH
from memloop.model.entry import Entry
from memloop.recall.notes import WORTH_GIVING, Note
from memloop.records import Record
from memloop.store.store import Store
from memloop.text import cites, plain

MOST_FOR_A_FILE = 200
_MAX_BYTES = 2_000_000
_DEFINED = r"\b(?:def|class|function|func|fn|struct|interface|enum|type)\s+(?:\(.*?\)\s*)?(\w+)"


class Part(Record):
    """Where in a file the agent is: some lines, or a piece of its text. With neither, all of it."""

    first_line: int = 0  # from 1
    line_count: int = 0
    text: str = ""


class _Focus(Record):
    inside: frozenset[str] = frozenset()  # names on the lines that open the code in hand
    mentioned: frozenset[str] = frozenset()


def for_file(store: Store, path: str, part: Part) -> list[Note]:
    """List the notes about the file at an absolute path, nearest to the part in hand first."""
    notes = []
    for each in store.around(path):
        if name := each.folder.relative(path):
            notes += [Note(each, entry) for entry in _about(each, name)]
    focus = _focus(path, part) if len(notes) > 1 else _Focus()
    return sorted(notes, key=lambda note: (_distance(note.entry, focus), note.entry.is_cold))


def _about(store: Store, path: str) -> list[Entry]:
    """List the entries that name a file, or are anchored to it, its old name or its folder."""
    parts = path.split("/")
    places = ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
    places += verdicts.former_paths(store.index, path)
    anchored = store.index.having(Term.ANCHOR, places, WORTH_GIVING, MOST_FOR_A_FILE)
    return anchored + store.index.having(Term.PATH, [path], WORTH_GIVING, MOST_FOR_A_FILE)


def _distance(entry: Entry, focus: _Focus) -> int:
    """Rate how far an entry is from the code in hand, from 0 for one about that very code."""
    symbols = {a.symbol.lstrip(LINES_WITH).rpartition(".")[2] for a in entry.anchors} - {""}
    if not focus.mentioned:
        return 0
    names = symbols or set(filter(cites.is_identifier, cites.cited(entry.text[:2000])))
    if names & focus.inside:
        return 0
    if names & focus.mentioned:
        return 1
    return 3 if symbols else 2


def _focus(path: str, part: Part) -> _Focus:
    if part == Part() or not os.path.isfile(path):
        return _Focus()
    try:
        source = plain.with_newlines(
            (fs.read_bytes(path, _MAX_BYTES) or b"").decode(errors="replace")
        )
    except (MemloopError, OSError):
        return _Focus()
    every_line = source.split("\n")
    start = max(part.first_line - 1, 0)
    in_hand = "\n".join(every_line[start:][: part.line_count or None])
    if part.text:
        in_hand = plain.with_newlines(part.text).strip()
        start = source.count("\n", 0, max(source.find(in_hand), 0))
    openings = "\n".join(lines.enclosing(every_line, start))
    inside = re.findall(_DEFINED, f"{openings}\n{in_hand}") + re.findall(r"(\w+)\W*[(=:]", openings)
    return _Focus(frozenset(inside), frozenset([*inside, *re.findall(r"\w+", in_hand)]))
