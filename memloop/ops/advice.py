"""What is worth saying after a save: limits passed, contradictions, and entries much like it."""

from __future__ import annotations

from memloop.format.entry import Entry
from memloop.index import search
from memloop.index.reader import CURRENT
from memloop.index.rows import undated
from memloop.store.store import Store
from memloop.text.words import STOP_WORDS, content_words, stem, tokens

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
    """The current entries that share the largest part of their words with this one, then any cold twin."""
    if entry.kind != "note":
        return []
    ours = _words(entry)
    scored = []
    for other in store.index.sharing_words(ours, 12):
        theirs = _words(other)
        shared, smaller = len(ours & theirs), min(len(ours), len(theirs))
        if other.id != entry.id and shared >= max(0.3 * smaller, min(2, len(ours | theirs) / 3)):
            scored.append((shared / len(ours | theirs), other))
    return [other for _, other in sorted(scored, key=lambda pair: -pair[0])[:_MOST_SIMILAR]] + _said_before(
        store, entry
    )


def _said_before(store: Store, entry: Entry) -> list[Entry]:
    """What was compressed or retracted is out of the conflict checks, but worth knowing of."""
    claim = undated(entry.text[:300]).partition(" | ")[0]
    terms = [term for term in tokens(claim) if term not in STOP_WORDS and stem(term) not in _FORMAT_WORDS]
    where = "kind = 'note' AND state IN ('archived', 'retracted')"
    found = search.with_every(store.index, terms[:12], where, 2) if len(terms) > 1 else []
    return [other for other in found if other.id not in entry.sources]


def _words(entry: Entry) -> set[str]:
    return content_words(undated(entry.text[:1000])) - _FORMAT_WORDS
