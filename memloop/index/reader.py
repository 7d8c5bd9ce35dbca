"""Questions about entries, answered from the index with the standard library alone."""

from __future__ import annotations

import json
import sqlite3

from memloop.errors import MemloopError
from memloop.format.entry import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

COLUMNS = "id, status, rank, text, fields"
CURRENT = "state = 'live' AND standing = 'live'"  # the first half lets SQLite use an index


def entry_from(id: str, status: str, rank: str, text: str, fields: str) -> Entry:
    stored = json.loads(fields)
    if stored["id"] != id:
        stored.setdefault("rival", stored["id"])
    return Entry(**{**stored, "id": id, "status": status, "rank": rank, "text": text})


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def scan(self, where: str = "1", values: Sequence[object] = (), order: str = "rank DESC, id") -> Iterator[Entry]:
        """Lazily, so that a caller who needs only the first few pays only for those."""
        rows = self.db.execute(f"SELECT {COLUMNS} FROM entries WHERE {where} ORDER BY {order}", values)
        return (entry_from(*row) for row in rows)

    def select(self, where: str = "1", values: Sequence[object] = (), limit: int = -1) -> list[Entry]:
        """Newest first."""
        return list(self.scan(where, values, f"rank DESC, id LIMIT {int(limit)}"))

    def count(self, where: str = "1", values: Sequence[object] = ()) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM entries WHERE {where}", values).fetchone()[0])

    def tally(self, column: str, where: str = "1", values: Sequence[object] = ()) -> dict[str, int]:
        query = f"SELECT {column}, count(*) FROM entries WHERE {where} GROUP BY 1 ORDER BY 1"
        return dict(self.db.execute(query, values))

    def current(self, kind: str, section: str = "") -> list[Entry]:
        """The live and contested entries of one kind, newest first."""
        if section:
            return self.select(f"{CURRENT} AND kind = ? AND section = ?", (kind, section))
        return self.select(f"{CURRENT} AND kind = ?", (kind,))

    def exact(self, id: str) -> Entry | None:
        return next(self.scan("id = ?", (id,)), None)

    def starting(self, prefix: str) -> list[Entry]:
        return self.select("id >= ? AND id < ?", (prefix, prefix + "\U0010ffff"), limit=6)

    def get(self, prefix: str) -> Entry:
        """The entry with this id, or the only one whose id starts so."""
        prefix = prefix.strip("[] ").encode("utf-8", "replace").decode()
        found = self.starting(prefix) or self.starting(prefix.lower()) if prefix else []
        found = [entry for entry in found if entry.id == prefix] or found
        if not found:
            raise MemloopError(f"no entry has the id {prefix[:40]!r}; `memloop recall WORDS` finds ids")
        if len(found) > 1:
            raise MemloopError(f"{prefix!r} could be {', '.join(e.id for e in found[:5])}; give more of the id")
        return found[0]

    def get_all(self, prefixes: str | Sequence[str]) -> list[Entry]:
        """In the order given, each entry once."""
        found = map(self.get, [prefixes] if isinstance(prefixes, str) else prefixes)
        return list({entry.id: entry for entry in found}.values())

    def anchored(self) -> list[Entry]:
        """The current entries that can go stale."""
        return self.select(f"{CURRENT} AND n IN (SELECT n FROM terms WHERE kind = 'anchor')")

    def having(self, kind: str, terms: Iterable[str], where: str = "1", limit: int = -1) -> list[Entry]:
        """The entries with any of these tags, files, cited names or links."""
        terms = list(terms)[:500]
        found = f"n IN (SELECT n FROM terms WHERE kind = ? AND term IN ({', '.join('?' * len(terms))}))"
        # The plus keeps SQLite from starting with an index on the condition, which most entries meet.
        return self.select(f"{found} AND +({where})", (kind, *terms), limit) if terms else []

    def count_having(self, kind: str, term: str, where: str, most: int) -> int:
        """Counts no further than `most`, so a term that thousands have costs no more than a rare one."""
        query = f"""SELECT 1 FROM (SELECT n AS number FROM terms WHERE kind = ? AND term = ?)
            CROSS JOIN readable ON n = number WHERE {where} LIMIT ?"""
        return len(self.db.execute(query, (kind, term, most)).fetchall())

    def term_counts(self, kind: str) -> dict[str, int]:
        query = """SELECT term, count(*) FROM terms JOIN entries USING (n)
            WHERE terms.kind = ? AND state IN ('live', 'archived') GROUP BY term ORDER BY 2 DESC, 1"""
        return dict(self.db.execute(query, (kind,)))

    def sharing_words(self, words: Iterable[str], limit: int) -> list[Entry]:
        """The current notes that have the most of these words."""
        words = sorted(words)[:200]
        most = f"""SELECT n FROM terms JOIN readable USING (n) WHERE terms.kind = 'word' AND standing = 'live'
            AND term IN ({", ".join("?" * len(words))}) GROUP BY n ORDER BY count(*) DESC, rank DESC LIMIT ?"""
        return self.select(f"n IN ({most})", (*words, limit))

    def disputes(self, id: str = "") -> list[tuple[str, str, str]]:
        """The ids of each two entries at odds, and why; with an id, only that entry's."""
        query = f"""SELECT one.id, other.id, min(why) FROM pairs
            JOIN readable one ON one.n = a JOIN readable other ON other.n = b
            WHERE one.standing = 'live' AND other.standing = 'live'
            AND {"one.id = ?" if id else "one.id < other.id"} GROUP BY 1, 2 ORDER BY 1, 2"""
        return list(self.db.execute(query, (id,) if id else ()))

    def facts(self) -> dict[str, dict[str, Any]]:
        """What was noted about each file as it was read: its size and its problems."""
        return {name: json.loads(facts) for name, facts in self.db.execute("SELECT name, facts FROM files")}
