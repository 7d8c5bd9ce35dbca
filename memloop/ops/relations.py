"""How entries hang together: trace, related and tags."""

from __future__ import annotations

from typing import Any

from memloop.format.entry import Entries, Entry
from memloop.index import search
from memloop.index.rows import undated
from memloop.store.store import Store
from memloop.text.words import content_words

_MAX_CHAIN = 200


def trace(store: Store, id: str) -> Entries:
    """The entry, what it supersedes or derives from, and what came of it; oldest first."""
    start = store.index.get(id)
    earlier, later = _walk(store, start, back=True), _walk(store, start, back=False)
    return Entries(dict.fromkeys([*earlier[::-1], start.but(why="this entry"), *later]))


def related(store: Store, id: str, *, limit: int = 10) -> Entries:
    """An entry's neighbours, nearest first. The `why` of each says what the two share."""
    index, entry = store.index, store.index.get(id)
    found = [(e, 5.0, e.why) for back in (True, False) for e in _linked(store, entry, back=back)]
    found += [(index.get(other), 5.0, f"contested: {why}") for _, other, why in index.disputes(entry.id)]
    for path in dict.fromkeys(anchor.partition("#")[0] for anchor in entry.prints):
        found += [(e, 3.0, f"anchor {path}") for e in index.having("anchor", [path], limit=50)]
    for tag in entry.tags:
        found += [(e, 2.0, f"tag {tag}") for e in index.having("tag", [tag.casefold()], limit=50)]
    ours = content_words(undated(entry.text))
    for other in search.ranked(index, undated(entry.text)[:300].replace('"', " "), "1", (), 20):
        theirs = content_words(undated(other.text))
        if len(shared := ours & theirs) >= max(2, 0.25 * min(len(ours), len(theirs))):
            found.append((other, 3 * len(shared) / len(ours | theirs), "similar wording"))
    weights: dict[Entry, tuple[float, list[str]]] = {}
    for other, weight, why in (item for item in found if item[0].id != entry.id):
        total, reasons = weights.get(other, (0, []))
        weights[other] = total + weight, [*reasons, why]
    nearest = sorted(weights, key=lambda other: -weights[other][0])
    return Entries((e.but(why=", ".join(weights[e][1])) for e in nearest[:limit]), more=len(nearest[limit:]))


def tags(store: Store) -> dict[str, Any]:
    """The tags and the anchored files, each with its number of entries."""
    return {"tags": store.index.term_counts("tag"), "files": store.index.term_counts("anchor")}


def _walk(store: Store, start: Entry, *, back: bool) -> list[Entry]:
    chain = [start]
    for entry in chain:
        if len(chain) < _MAX_CHAIN:
            chain += [other for other in _linked(store, entry, back=back) if other not in chain]
    return chain[1:]


def _linked(store: Store, entry: Entry, *, back: bool) -> list[Entry]:
    if back:
        links = [(id, "superseded by") for id in entry.supersedes] + [(id, "source of") for id in entry.sources]
        return [found.but(why=f"{how} {entry.id}") for id, how in links if (found := store.index.exact(id))]
    return [
        other.but(why=f"{'supersedes' if entry.id in other.supersedes else 'derives from'} {entry.id}")
        for other in store.index.having("link", [entry.id])[::-1]
    ]
