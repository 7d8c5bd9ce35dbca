"""The questions that `doctor` asks about how entries are written."""

from __future__ import annotations

from memloop.index.index import Index
from memloop.index.tables import Term
from memloop.model.entry import Entry


def written_twice(index: Index) -> dict[str, list[str]]:
    """Each id that is written more than once, with the names of the files."""
    select = """SELECT written_id, group_concat(DISTINCT file) FROM copies GROUP BY written_id
        HAVING count(*) > 1 AND min(kind) IN ('note', 'checkpoint', 'change')"""
    return {id: names.split(",") for id, names in index.db.execute(select)}


def with_several_copies(index: Index) -> list[Entry]:
    select = """SELECT row FROM readable WHERE written_id IN
        (SELECT written_id FROM copies GROUP BY 1 HAVING count(*) > 1) ORDER BY rank DESC, id"""
    return index.at_rows([row for (row,) in index.db.execute(select)])


def has_rivals(index: Index) -> bool:
    return index.db.execute("SELECT 1 FROM copies WHERE id <> written_id").fetchone() is not None


def dangling_links(index: Index) -> list[tuple[str, str]]:
    """An entry's id, and an id that it links to and that no entry has."""
    select = """SELECT id, term FROM terms JOIN readable USING (row)
        WHERE type = ? AND term NOT IN (SELECT id FROM copies) ORDER BY 1, 2"""
    return index.db.execute(select, (Term.LINK,)).fetchall()
