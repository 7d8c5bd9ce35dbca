from __future__ import annotations

from memloop.index.tables import Term
from memloop.store.store import Store


def tags(store: Store) -> dict[str, dict[str, int]]:
    """The tags and the anchored files, each with its number of entries."""
    return {
        "tags": store.index.term_counts(Term.TAG),
        "files": store.index.term_counts(Term.ANCHOR),
    }
