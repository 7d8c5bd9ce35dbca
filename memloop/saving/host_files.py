"""Say when a new entry repeats or contradicts a line that the host loads by itself."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memloop.conflicts import contradiction
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.model import context, files
from memloop.model.entry import Entry, Kind
from memloop.records import replace
from memloop.secrets.redact import scrub
from memloop.store.store import Store
from memloop.text import dates, plain, words

_MAX_BYTES = 300_000
_SAME_WORDS = 0.8


def remarks(store: Store, entries: list[Entry]) -> list[str]:
    notes = [entry for entry in entries if entry.kind is Kind.NOTE]
    lines = [(*line, _words(line[1])) for line in _lines(store)] if notes else []
    found = []
    for entry in notes:
        ours = _words(entry)
        for place, line, theirs in lines:
            if relation := _relation(entry, line, ours, theirs):
                said = plain.inline(scrub(context.before(line.context, line.text)), 120)
                found.append(f"{entry.id} {relation} {place}, which the host loads: {said}")
                break
    return found


def _relation(entry: Entry, line: Entry, ours: set[str], theirs: set[str]) -> str:
    if not ours & theirs:
        return ""
    if contradiction.contradict(entry, line):
        return "contradicts"
    return "repeats" if len(ours & theirs) >= _SAME_WORDS * len(ours | theirs) else ""


def _words(entry: Entry) -> set[str]:
    return words.content_words(dates.undated(entry.text[:1000]))


def _lines(store: Store) -> Iterator[tuple[str, Entry]]:
    """Each with its file and line number. A paragraph's sentences count one by one."""
    folder = store.folder
    paths = {
        os.path.realpath(os.path.join(place, name)): name
        for place in (folder.top, folder.project)
        for name in reversed(files.INSTRUCTIONS)
    }
    for path, name in paths.items():
        if not os.path.isfile(path) or not fs.is_within(path, folder.top):
            continue
        try:
            page = Page(files.MEMORY, fs.read_text(path, _MAX_BYTES))
        except (MemloopError, OSError):
            continue  # it is not memloop's file, and the save has been made
        for slot in page.slots:
            entry = read_entry(page.file, slot, store.schema)
            text = entry.text.replace("**", "")
            sentences = text.replace(". ", ".\n").split("\n") if "```" not in text else []
            for said in dict.fromkeys([text, *sentences[:20]]):
                yield f"{name}:{page.line_at(slot.start)}", replace(entry, text=said)
