"""The counts that say how much it means for an entry to share a word with some text."""

from __future__ import annotations

from collections.abc import Collection

from memloop.index.filter import Filter, Query, marks
from memloop.index.index import Index


def population(index: Index) -> tuple[int, float]:
    """How many entries there are, and the usual length of one."""
    (count,) = index.db.execute("SELECT count(*) FROM folded").fetchone()
    sample = "SELECT min(length(text), 2000) AS size FROM copies WHERE kind = 'note' LIMIT 200"
    (length,) = index.db.execute(f"SELECT avg(size) FROM ({sample})").fetchone()
    return count, length or 200


def rows_with(index: Index, word: str, most: int) -> list[int]:
    return _matching(index, f'"{word}"', most)


def rows_with_pair(index: Index, first: str, second: str, most: int) -> list[int]:
    """Side by side, or with one word between them."""
    return _matching(index, f'NEAR("{first}" "{second}", 1)', most)


def texts(index: Index, rows: Collection[int], only: Filter) -> dict[int, str]:
    """Of those that the filter allows."""
    query = Query(only)
    select = f"""SELECT row, text FROM {query.view}
        WHERE row IN ({marks(len(rows))}) AND +({query.where})"""
    return dict(index.db.execute(select, (*rows, *query.values)))


def _matching(index: Index, expression: str, most: int) -> list[int]:
    select = "SELECT rowid FROM search WHERE search MATCH ? LIMIT ?"
    return [row for (row,) in index.db.execute(select, (expression, most))]
