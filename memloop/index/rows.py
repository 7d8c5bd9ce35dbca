"""What the index holds for one entry."""

from __future__ import annotations

import json
import re
from hashlib import blake2b

from memloop.format.change import Change
from memloop.format.entry import Entry
from memloop.index import disputes
from memloop.text import cites, dates, words

_FILLED_DATE = re.compile(rf"^{dates.DAY} \| | \| [a-z]+: {dates.DAY}$")


def stamp(entry: Entry) -> str:
    """The most exact time known, unless the text gives another date."""
    return entry.time if entry.time.startswith(entry.date) else entry.date


def copy_row(n: int, digest: str, entry: Entry, rank: str) -> tuple[object, ...]:
    fields = {name: value for name, value in vars(entry).items() if name != "text" and value not in (None, "", [], {})}
    return (
        *(n, entry.file, digest, entry.id, entry.id, True, entry.status, entry.kind, entry.section),
        *(entry.scope, entry.expires, entry.branch, entry.is_doubtful, entry.author, stamp(entry)),
        *(not entry.time, rank, entry.text),
        json.dumps(fields, ensure_ascii=False, separators=(",", ":")),
    )


def folded(entry: Entry) -> str:
    """What a substring search looks in."""
    return words.fold("\n".join([entry.text, *entry.reasons]))


def search_row(entry: Entry) -> tuple[str, str, str, str]:
    """The first line, the rest, the pieces of identifiers, and what the entry is filed under."""
    head, _, body = entry.text.partition("\n")
    labels = " ".join([entry.group, *entry.tags, *entry.prints, *entry.reasons])
    parts = " ".join(words.identifier_parts(f"{entry.text} {labels}"))
    return words.searchable(head), words.searchable(body), parts, words.searchable(labels)


def terms(entry: Entry) -> set[tuple[str, str]]:
    symbols = [anchor.partition("#")[2].rpartition(".")[2] for anchor in entry.prints]
    found = {
        "tag": [tag.casefold() for tag in entry.tags],
        "anchor": [anchor.partition("#")[0] for anchor in entry.prints],
        "link": entry.supersedes + entry.sources,
        "claim": list(disputes.keys(entry)),
        "gist": [gist(entry.text)] if entry.status == "live" else [],
        "patch": [entry.patch],
        "damage": ["strayed"] * entry.strayed,
    }
    if entry.kind == "note" and entry.status == "live":
        found["word"] = sorted(words.content_words(undated(entry.text[:1000])))
    if entry.kind == "change":
        found["changed"] = Change.parse(entry.text).files
    else:
        found["about"] = cites.stressed(entry.text[:5000]) + cites.cited(" ".join(found["anchor"] + symbols))
        found["cite"] = cites.cited(entry.text[:5000]) + found["about"]
        found["path"] = [name for name in cites.names(entry.text[:5000]) if cites.is_path(name)]
    return {(kind, term) for kind, values in found.items() for term in values if term}


def gist(text: str) -> str:
    """The same for a text and its exact repeat, on whatever day that was saved."""
    return blake2b(" ".join(undated(text).split()).encode(), digest_size=8).hexdigest()


def undated(text: str) -> str:
    return _FILLED_DATE.sub("", text)
