"""What is worth saying after a save: limits passed, contradictions, and entries much like it."""

from __future__ import annotations

from memloop.format.entry import Entry
from memloop.index.reader import CURRENT
from memloop.index.rows import undated
from memloop.store.store import Store
from memloop.text.words import content_words

_MOST_SIMILAR = 4
_FORMAT_WORDS = content_words("chose over reason use")


def on_limits(store: Store, sections: set[str]) -> list[str]:
    notes = []
    for section in store.schema.sections:
        if section.name in sections and section.max_items:
            count = store.index.count(f"{CURRENT} AND kind = 'note' AND section = ?", (section.name,))
            if count > section.max_items:
                over = f"{section.name} has {count} entries, over its max_items of {section.max_items}"
                notes.append(f"{over}; /compress makes room.")
    return notes


def on_conflicts(store: Store, entry: Entry) -> list[str]:
    return [
        f"{entry.id} and {other} are contested ({why}); retract one, or `memloop confirm {entry.id} {other}`."
        for _, other, why in store.index.disputes(entry.id)[:3]
    ]


def similar(store: Store, entry: Entry) -> list[Entry]:
    """The current entries that share the largest part of their words with this one."""
    if entry.kind != "note":
        return []
    ours = _words(entry)
    scored = []
    for other in store.index.sharing_words(ours, 12):
        theirs = _words(other)
        shared, smaller = len(ours & theirs), min(len(ours), len(theirs))
        if other.id != entry.id and shared >= min(2, smaller - 1 or 1) and shared >= 0.3 * smaller:
            scored.append((shared / len(ours | theirs), other))
    return [other for _, other in sorted(scored, key=lambda pair: -pair[0])[:_MOST_SIMILAR]]


def _words(entry: Entry) -> set[str]:
    return content_words(undated(entry.text[:1000])) - _FORMAT_WORDS
