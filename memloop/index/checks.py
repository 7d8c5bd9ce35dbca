"""The questions that `doctor` asks about how entries are written."""

from memloop.index.database import Term
from memloop.index.index import Index
from memloop.model import Entry, layers

# These files overrule another copy by design.
_OVERLAYS = [layer.prefix for layer in layers.ALL if layer.height]
_IS_PLAIN = " AND ".join(f"instr(file, '{folder}') <> 1" for folder in _OVERLAYS)
# A retired sentence that a merge brought back has to stay while an entry stands under it.
_NEEDED_LEADS = f"""SELECT lead.row FROM terms lead
    JOIN terms under ON under.type = '{Term.CONTEXT}' AND under.term = lead.term
    JOIN copies ON copies.row = under.row
    WHERE lead.type = '{Term.LEADS}' AND status = 'live'"""
# Private mode does not touch the team's copies of an entry that it overrules.
_OVERRULED = f"""SELECT written_id FROM copies
    WHERE shown AND instr(file, '{layers.PRIVATE.prefix}') = 1"""
_TWICE = f"""FROM copies WHERE {_IS_PLAIN} AND written_id NOT IN ({_OVERRULED})
    AND (status = 'live' OR row NOT IN ({_NEEDED_LEADS})) GROUP BY written_id
    HAVING count(*) > 1 AND min(kind) IN ('note', 'checkpoint', 'change')"""


def written_twice(index: Index) -> dict[str, list[str]]:
    """Return each id that is written more than once, with the names of the files."""
    select = f"SELECT written_id, group_concat(DISTINCT file) {_TWICE}"
    return {id: names.split(",") for id, names in index.db.execute(select)}


def with_several_copies(index: Index) -> list[Entry]:
    select = f"""SELECT row FROM readable WHERE written_id IN (SELECT written_id {_TWICE})
        ORDER BY rank DESC, id"""
    return index.at_rows([row for (row,) in index.db.execute(select)])
