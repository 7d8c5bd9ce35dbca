"""Questions about entries, and the one way to say which entries a question is about."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from memloop.base import MemloopError, NoSuchEntry, Record, replace
from memloop.index.database import Facts, Term
from memloop.model import CURRENT, Entry, Kind, MemoryFile, Role, Status, files
from memloop.model.entry import distinct
from memloop.model.fields import from_json
from memloop.model.files import AUTO_CHANGES
from memloop.rules.triggers import Cue
from memloop.text import plain

_STATUS = "CASE WHEN expired THEN 'expired' WHEN contested THEN 'contested' ELSE status END"
_COLUMNS = f"id, {_STATUS}, role, rank, strayed, text, fields"
_NEWEST_FIRST = "rank DESC, id"
MAX_TERMS = 500


class Filter(Record):
    """An entry must meet every field that is set. In a tuple, any one value will do."""

    statuses: tuple[Status, ...] = ()
    kinds: tuple[Kind, ...] = ()
    sections: tuple[str, ...] = ()
    roles: tuple[Role, ...] = ()
    files: tuple[MemoryFile, ...] = ()
    all_tags: tuple[str, ...] = ()
    scope: str = ""  # this one, or one below it
    author_contains: str = ""
    author: str = ""  # the whole name, with or without an address after it
    since: str = ""
    before: str = ""
    branch: str | None = None
    id_starts: str = ""
    text_starts: str = ""
    text_contains: str = ""
    changed_path_contains: str = ""
    has: Term | None = None
    lacks: Term | None = None
    is_hot: bool = False
    is_strayed: bool = False
    is_doubtful: bool | None = None
    without_leads: bool = False
    without_automatic: bool = False  # the change records that hooks write
    without_plain_sources: bool = False  # those with no `applies when:`, which hosts load anyway
    # Only a person who is looking for entries sees the state of other branches.
    on_any_branch: bool = False


EVERYTHING = Filter(on_any_branch=True)
CURRENT_NOTES = Filter(statuses=CURRENT, kinds=(Kind.NOTE,))
OWN_KINDS = tuple(kind for kind in Kind if kind is not Kind.SOURCE)

_HAS_TERM = "row IN (SELECT row FROM terms WHERE type = ?"
_IS_CURRENT = "status = 'live' AND NOT expired"
_HAS_STATUS = {
    Status.LIVE: f"{_IS_CURRENT} AND NOT contested",
    Status.CONTESTED: "row IN (SELECT one FROM disputes) AND contested",
    Status.ARCHIVED: "status = 'archived' AND NOT expired",
    Status.SUPERSEDED: "status = 'superseded'",
    Status.RETRACTED: "status = 'retracted'",
    Status.EXPIRED: "expired",
}


class Selection:
    """A filter as SQL: the view to select from, a condition, and the values that it takes."""

    def __init__(self, only: Filter) -> None:
        self.view = "entries_anywhere" if only.on_any_branch else "entries"
        self.values: list[object] = []
        self._conditions: list[str] = []
        self._add_places(only)
        self._add_labels(only)
        self._add_text(only)
        self.where = " AND ".join(self._conditions) or "1"

    def _add_places(self, only: Filter) -> None:
        if only.statuses:
            self._add(_status_condition(only.statuses))
        if only.is_hot:
            self._add("status = 'live'")
        if only.is_strayed:
            self._add("strayed")
        if only.is_doubtful is not None:
            self._add("doubtful = ?", only.is_doubtful)
        if only.without_automatic:
            self._add("file <> ?", AUTO_CHANGES.name)
        if only.without_leads:
            self._add("NOT lead")
        self._add_one_of("kind", only.kinds)
        self._add_one_of("section", only.sections)
        self._add_one_of("role", only.roles)
        self._add_one_of("file", [file.name for file in only.files])
        if only.without_plain_sources:
            self._add(f"(kind <> 'source' OR {_HAS_TERM} AND term = ?))", Term.TRIGGERS, Cue.PROMPT)

    def _add_labels(self, only: Filter) -> None:
        if tags := {tag.casefold() for tag in only.all_tags}:
            has_all = f"term IN ({marks(len(tags))}) GROUP BY row HAVING count(*) = ?"
            self._add(f"{_HAS_TERM} AND {has_all})", Term.TAG, *tags, len(tags))
        if only.scope:
            self._add("instr(scope || '/', ?) = 1", only.scope + "/")
        if only.author_contains:
            self._add("instr(fold(author), fold(?))", only.author_contains)
        if only.author:
            self._add("instr(author || ' <', ?) = 1", only.author + " <")
        if only.since:
            self._add("moment >= ?", only.since)
        if only.before:
            self._add("moment <> '' AND moment < ?", only.before)
        if only.branch is not None:
            self._add("branch = ?", only.branch)

    def _add_text(self, only: Filter) -> None:
        if only.id_starts:
            self._add("id >= ? AND id < ?", only.id_starts, only.id_starts + "\U0010ffff")
        if only.text_starts:
            self._add("instr(text, ?) = 1", only.text_starts)
        if only.text_contains:
            self._add("instr(text, ?)", only.text_contains)
        if only.changed_path_contains:
            self._add(f"{_HAS_TERM} AND instr(term, ?))", Term.CHANGED, only.changed_path_contains)
        if only.has:
            self._add(f"{_HAS_TERM})", only.has)
        if only.lacks:
            self._add(f"NOT {_HAS_TERM})", only.lacks)

    def _add_one_of(self, column: str, values: Sequence[object]) -> None:
        if values:
            self._add(f"{column} IN ({marks(len(values))})", *map(str, values))

    def _add(self, condition: str, *values: object) -> None:
        self._conditions.append(condition)
        for value in values:
            self.values.append(plain.encodable(value) if isinstance(value, str) else value)


def marks(count: int) -> str:
    return ", ".join("?" * count)


def _status_condition(statuses: tuple[Status, ...]) -> str:
    if not set(CURRENT) <= set(statuses):
        choices = [_HAS_STATUS[status] for status in statuses]
    else:  # there is no need to work out which of them are contested
        others = [_HAS_STATUS[status] for status in statuses if status not in CURRENT]
        choices = [_IS_CURRENT, *others]
    return "(" + " OR ".join(f"({choice})" for choice in choices) + ")"


class Dispute(Record):
    one: str
    other: str
    why: str
    other_file: str

    @property
    def other_named(self) -> str:
        """The other's id, with its file if that is read in place."""
        file = files.named(self.other_file)
        return f"{self.other} in {file}" if file.role is files.FileRole.SOURCE else self.other


class Copy(Record):
    """A place where an entry is written."""

    file: MemoryFile
    digest: str  # of its slot
    id: str  # that it goes by
    is_rival: bool  # it is a second version of another entry, and has no id of its own in writing


def entry_from(
    id: str, status: str, role: str, rank: str, strayed: bool, text: str, fields: str
) -> Entry:
    written = from_json(json.loads(fields))
    return replace(
        written,
        id=id,
        rival_of=written.rival_of or (written.id if written.id != id else ""),
        text=text,
        status=Status(status),
        role=Role(role),
        rank=rank,
        is_strayed=bool(strayed),
    )


class Index:
    """`db` is for the other modules of this package."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._scans: list[sqlite3.Cursor] = []

    def close(self) -> None:
        for cursor in self._scans:  # Python 3.9 crashes if one outlives its connection half read
            cursor.close()
        self._scans = []
        self.db.close()

    # By filter

    def scan(self, only: Filter) -> Iterator[Entry]:
        """Yield entries newest first, lazily, so that a caller pays only for those it needs."""
        wanted = Selection(only)
        select = f"SELECT {_COLUMNS} FROM {wanted.view} WHERE {wanted.where} ORDER BY rank DESC"
        self._scans.append(cursor := self.db.execute(select, wanted.values))
        return (entry_from(*row) for row in cursor)

    def select(self, only: Filter, limit: int = -1) -> list[Entry]:
        """List the entries that a filter allows, newest first."""
        wanted = Selection(only)
        return list(self._read(wanted.view, wanted.where, wanted.values, _NEWEST_FIRST, limit))

    def count(self, only: Filter) -> int:
        wanted = Selection(only)
        select = f"SELECT count(*) FROM {wanted.view} WHERE {wanted.where}"
        return int(self.db.execute(select, wanted.values).fetchone()[0])

    def total_chars(self, only: Filter) -> int:
        wanted = Selection(only)
        select = f"SELECT total(length(text)) FROM {wanted.view} WHERE {wanted.where}"
        return int(self.db.execute(select, wanted.values).fetchone()[0])

    def count_by_section(self, only: Filter) -> dict[str, int]:
        return self._tally("section", only)

    def count_by_status(self) -> dict[str, int]:
        return self._tally(_STATUS, replace(EVERYTHING, kinds=OWN_KINDS))

    def is_empty(self) -> bool:
        return self.db.execute("SELECT 1 FROM readable WHERE kind <> 'source'").fetchone() is None

    # By id

    def exact(self, id: str) -> Entry | None:
        return next(self._read("entries_anywhere", "id = ?", [id]), None)

    def get(self, typed: str) -> Entry:
        """Return the entry with this id, or the only one whose id starts so."""
        prefix = plain.encodable(typed.strip("[] "))
        if entry := self.exact(prefix):
            return entry
        found = self._starting(prefix) or self._starting(prefix.lower())
        if not found:
            raise NoSuchEntry(prefix)
        if len(found) > 1:
            choices = ", ".join(entry.id for entry in found)
            raise MemloopError(f"{prefix!r} could be {choices}; give more of the id")
        return found[0]

    def has(self, typed: str) -> bool:
        return bool(self._starting(plain.encodable(typed.strip("[] "))))

    def get_all(self, typed: str | Iterable[str]) -> list[Entry]:
        """Get several entries in the order given, each once."""
        return distinct(map(self.get, [typed] if isinstance(typed, str) else typed))

    def at_rows(self, rows: Iterable[int]) -> list[Entry]:
        return [next(self._read("entries_anywhere", "row = ?", [row])) for row in rows]

    def is_taken(self, id: str) -> bool:
        """Tell whether any entry has the id, even one that the principal may not read."""
        select = "SELECT 1 FROM copies WHERE written_id = ?1 OR id = ?1"
        return self.db.execute(select, (id,)).fetchone() is not None

    def copies_of(self, id: str) -> list[Copy]:
        """List all that is written under the same id as this entry, the shown copies first."""
        select = """SELECT DISTINCT file, digest, id, id <> written_id FROM copies
            WHERE written_id IN (SELECT written_id FROM copies WHERE id = ?) ORDER BY shown DESC"""
        found = self.db.execute(select, (id,))
        return [Copy(files.named(name), *rest) for name, *rest in found]

    def with_copy_in(self, places: Iterable[MemoryFile]) -> list[Entry]:
        """List the entries written in any of these files, and their rivals; oldest first."""
        where = "written_id IN (SELECT written_id FROM copies WHERE file = ?)"
        found = [e for file in places for e in self._read("entries_anywhere", where, [file.name])]
        return distinct(sorted(found, key=lambda entry: (entry.time, entry.rank)))

    def as_settled(self, entry: Entry) -> Entry:
        """Give a rival the fate of the version that won, which it shares."""
        shares_id = "SELECT 1 FROM copies WHERE id = ? AND written_id <> id"
        if not self.db.execute(shares_id, (entry.id,)).fetchone():
            return entry
        winner = self.exact(entry.rival_of)
        if winner is None or winner.life == entry.life:
            return entry
        entry = replace(entry, history=winner.history)
        return entry.in_archive() if winner.is_cold else entry.at_home()

    # By term

    def having(
        self, term: Term, values: Iterable[str], only: Filter = EVERYTHING, limit: int = -1
    ) -> list[Entry]:
        """List the entries with any of these values of the term, newest first."""
        values = list(values)[:MAX_TERMS]
        if not values:
            return []
        wanted = Selection(only)
        has_term = (
            f"row IN (SELECT row FROM terms WHERE type = ? AND term IN ({marks(len(values))}))"
        )
        # The plus keeps SQLite from starting with an index on the filter, which most entries meet.
        where = f"{has_term} AND +({wanted.where})"
        given = [term, *values, *wanted.values]
        return list(self._read(wanted.view, where, given, _NEWEST_FIRST, limit))

    def count_having(self, term: Term, value: str, only: Filter, most: int) -> int:
        """Count no further than `most`, so that a common value costs no more than a rare one."""
        wanted = Selection(only)
        select = f"""SELECT 1 FROM (SELECT row AS found FROM terms WHERE type = ? AND term = ?)
            CROSS JOIN {wanted.view} ON row = found WHERE {wanted.where} LIMIT ?"""
        return len(self.db.execute(select, (term, value, *wanted.values, most)).fetchall())

    def term_counts(self, term: Term) -> dict[str, int]:
        """Count the entries that have each value, the withdrawn aside; commonest first."""
        select = """SELECT term, count(*) FROM terms JOIN readable USING (row)
            WHERE type = ? AND status IN ('live', 'archived') GROUP BY term ORDER BY 2 DESC, 1"""
        return dict(self.db.execute(select, (term,)))

    def terms_among(self, term: Term, values: list[str]) -> list[str]:
        """List those of the values that some entry has."""
        select = "SELECT 1 FROM terms WHERE type = ? AND term = ?"
        return [value for value in values if self.db.execute(select, (term, value)).fetchone()]

    def term_values(self, term: Term, limit: int = -1) -> list[str]:
        select = "SELECT DISTINCT term FROM terms WHERE type = ? LIMIT ?"
        return [value for (value,) in self.db.execute(select, (term, limit))]

    def terms_of(self, entry: Entry, term: Term) -> set[str]:
        select = """SELECT term FROM terms INDEXED BY terms_of_copy WHERE type = ?
            AND row IN (SELECT row FROM copies WHERE id = ? AND shown)"""
        return {value for (value,) in self.db.execute(select, (term, entry.id))}

    def sharing_words(
        self, stems: Iterable[str], limit: int, term: Term = Term.WORD
    ) -> list[Entry]:
        """List the current notes that have the most of these stems."""
        stems = sorted(stems)[:200]
        most = f"""SELECT row FROM terms JOIN entries USING (row)
            WHERE type = ? AND term IN ({marks(len(stems))}) AND status = 'live' AND NOT expired
            GROUP BY row ORDER BY count(*) DESC, rank DESC LIMIT ?"""
        given = [term, *stems, limit]
        return list(self._read("entries", f"row IN ({most})", given, _NEWEST_FIRST))

    # Others

    def disputes(self) -> list[Dispute]:
        """List each two entries that are at odds, once."""
        return self._disputes("(first.id < second.id OR second.kind = 'source')")

    def disputes_of(self, id: str) -> list[Dispute]:
        return self._disputes("first.id = ?", id)

    @cached_property
    def facts(self) -> dict[MemoryFile, Facts]:
        found = self.db.execute("SELECT name, facts FROM files")
        return {files.named(name): Facts.from_json(facts) for name, facts in found}

    def _read(
        self, view: str, where: str, values: Iterable[object], order: str = "row", limit: int = -1
    ) -> Iterator[Entry]:
        select = f"SELECT {_COLUMNS} FROM {view} WHERE {where} ORDER BY {order} LIMIT ?"
        return (entry_from(*row) for row in self.db.execute(select, (*values, limit)))

    def _starting(self, prefix: str) -> list[Entry]:
        return self.select(replace(EVERYTHING, id_starts=prefix), limit=5) if prefix else []

    def _tally(self, column: str, only: Filter) -> dict[str, int]:
        wanted = Selection(only)
        select = f"""SELECT {column}, count(*) FROM {wanted.view} WHERE {wanted.where}
            GROUP BY 1 ORDER BY 1"""
        return dict(self.db.execute(select, wanted.values))

    def _disputes(self, condition: str, *values: str) -> list[Dispute]:
        select = f"""SELECT first.id, second.id, min(why), second.file FROM disputes
            JOIN readable first ON first.row = one JOIN readable second ON second.row = other
            WHERE {condition} AND NOT first.expired AND NOT second.expired
            GROUP BY 1, 2 ORDER BY 1, 2"""
        return [Dispute(*row) for row in self.db.execute(select, values)]
