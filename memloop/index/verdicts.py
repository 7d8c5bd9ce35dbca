"""Remember what became of each anchor's code, so that it is examined only when its file changes."""

from __future__ import annotations

import sqlite3

from memloop.index.index import Index
from memloop.model.anchor import Anchor, Freshness, Verdict


def recall(index: Index, anchor: Anchor) -> tuple[Verdict, str | None]:
    """The last verdict, and the signature of the files that it was reached on."""
    select = "SELECT signature, path, freshness FROM verdicts WHERE target = ? AND fingerprint = ?"
    found = index.db.execute(select, (anchor.target, anchor.fingerprint)).fetchone()
    if not found:
        return Verdict(anchor, anchor.path, Freshness.FRESH), None
    signature, path, freshness = found
    return Verdict(anchor, path, Freshness(freshness)), signature


def remember(index: Index, verdict: Verdict, signature: str) -> None:
    anchor = verdict.anchor
    row = (anchor.target, anchor.fingerprint, signature, verdict.path, verdict.freshness)
    try:
        index.db.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", row)
    except sqlite3.OperationalError:
        pass  # the index is busy or read-only, so this is worked out again next time


def former_paths(index: Index, path: str) -> list[str]:
    """The anchored paths that are known to be this file now."""
    found = index.db.execute("SELECT target FROM verdicts WHERE path = ?", (path,))
    return [Anchor.parse(target).path for (target,) in found]
