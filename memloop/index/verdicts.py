"""Remember what became of each anchor's code, so that it is examined only when its file changes."""

from __future__ import annotations

import sqlite3

from memloop.index.database import Term
from memloop.index.index import MAX_TERMS, Filter, Index, Selection
from memloop.model import Anchor, Entry, Freshness, Verdict
from memloop.model.entry import distinct


def recall(index: Index, anchor: Anchor) -> tuple[Verdict, str | None]:
    """Return the last verdict, and the signature of the files that it was reached on."""
    select = "SELECT signature, path, freshness FROM verdicts WHERE target = ? AND fingerprint = ?"
    found = index.db.execute(select, (anchor.target, anchor.fingerprint)).fetchone()
    return _known(anchor, *found or ())


def key(anchor: Anchor) -> str:
    return f"{anchor.fingerprint} {anchor.target}"


def of_current_entries(index: Index, limit: int = -1) -> list[tuple[Verdict, str | None]]:
    """List the last verdict on all that live entries depend on, without reading the entries."""
    select = """SELECT DISTINCT term, signature, path, freshness FROM terms LEFT JOIN verdicts
        ON target = substr(term, instr(term, ' ') + 1)
            AND fingerprint = substr(term, 1, instr(term, ' ') - 1)
        WHERE type = ? LIMIT ?"""
    found = []
    for term, *verdict in index.db.execute(select, (Term.DEPENDS, limit)):
        fingerprint, _, target = term.partition(" ")
        found.append(_known(Anchor.parse(target, fingerprint), *verdict))
    return found


def count_stale(index: Index, only: Filter) -> int:
    """Count the entries that are stale by the last verdicts."""
    wanted = Selection(only)
    depending = """SELECT row FROM verdicts CROSS JOIN terms
        ON type = ? AND term = fingerprint || ' ' || target WHERE freshness <> ?"""
    select = f"SELECT count(*) FROM {wanted.view} WHERE row IN ({depending}) AND +({wanted.where})"
    given = (Term.DEPENDS, Freshness.FRESH, *wanted.values)
    return int(index.db.execute(select, given).fetchone()[0])


def depending_on(index: Index, anchors: list[Anchor], only: Filter) -> list[Entry]:
    """List the entries that depend on any of the anchors, newest first."""
    keys = list(map(key, anchors))
    batches = (keys[at : at + MAX_TERMS] for at in range(0, len(keys), MAX_TERMS))
    found = [entry for batch in batches for entry in index.having(Term.DEPENDS, batch, only)]
    return distinct(sorted(found, key=lambda entry: entry.rank, reverse=True))


def _known(
    anchor: Anchor, signature: str | None = None, path: str = "", freshness: str = ""
) -> tuple[Verdict, str | None]:
    return Verdict(anchor, path or anchor.path, Freshness(freshness or Freshness.FRESH)), signature


def remember(index: Index, verdict: Verdict, signature: str) -> None:
    anchor = verdict.anchor
    row = (anchor.target, anchor.fingerprint, signature, verdict.path, verdict.freshness)
    try:
        index.db.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", row)
    except sqlite3.OperationalError:
        pass  # the index is busy or read-only, so this is worked out again next time


def present_paths(index: Index) -> list[str]:
    return [path for (path,) in index.db.execute("SELECT DISTINCT path FROM verdicts")]


def former_paths(index: Index, path: str) -> list[str]:
    """List the anchored paths that are known to be this file now."""
    found = index.db.execute("SELECT target FROM verdicts WHERE path = ?", (path,))
    return [Anchor.parse(target).path for (target,) in found]
