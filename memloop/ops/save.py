from __future__ import annotations

from collections.abc import Sequence

from memloop.format.batch import Request, read_batch
from memloop.records import replace
from memloop.results import Result, Results
from memloop.saving.filing import Filing, looked_ahead
from memloop.saving.receipt import receipt
from memloop.store import drafts
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import writing


def save(
    store: Store,
    section: str,
    text: str,
    *,
    supersedes: str | Sequence[str] = (),
    reason: str = "",
    sources: Sequence[str] = (),
    tags: Sequence[str] = (),
    scope: str = "",
    anchors: Sequence[str] = (),
    expires: str = "",
    confidence: float | str | None = None,
    author: str = "",
    no_secret: bool = False,
) -> Result:
    """Add an entry. An exact repeat is not stored again: the one that is there comes back."""
    store.author = author or store.author
    request = Request(
        section,
        text,
        supersedes=drafts.listed(supersedes),
        sources=drafts.listed(sources),
        tags=drafts.listed(tags),
        scope=scope,
        anchors=drafts.listed(anchors),
        expires=expires,
        confidence=confidence,
        no_secret=no_secret,
    )
    return _save_all(store, [request], reason)[0]


def save_batch(
    store: Store,
    markdown: str,
    *,
    tags: Sequence[str] = (),
    scope: str = "",
    expires: str = "",
    confidence: float | str | None = None,
) -> Results:
    """Add many entries, all or none, from `## Section` headings with entries under them."""
    requests = [
        replace(
            request,
            tags=drafts.listed(tags) + request.tags,
            scope=request.scope or scope,
            expires=request.expires or expires,
            confidence=confidence if request.confidence is None else request.confidence,
        )
        for request in read_batch(markdown)
    ]
    return _save_all(store, requests)


def _save_all(store: Store, requests: list[Request], reason: str = "") -> Results:
    wanted = list(map(drafts.draft, requests))
    finder = looked_ahead(store, wanted)
    has_links = any(draft.supersedes or draft.sources for draft in wanted)
    with writing(store, "save", Mode.USUAL if has_links else Mode.ADDING) as write:
        filing = Filing(write, finder, reason)
        entries = filing.file_all(wanted)
    return receipt(write, entries, filing.repeats)
