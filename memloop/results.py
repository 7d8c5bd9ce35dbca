"""What operations give back: entries, each with what that operation found out about it."""

from __future__ import annotations

from collections.abc import Iterable

from memloop.model import fields
from memloop.model.change import Change
from memloop.model.entry import Entry, Kind
from memloop.records import TYPE_CHECKING, Record

if TYPE_CHECKING:
    from typing import Any

    from memloop.git import Commit


class Result(Record):
    entry: Entry
    why: str = ""  # why it is in a list of related, contested or stale entries
    excerpt: str = ""  # the part that matched a search
    commits: tuple[Commit, ...] = ()  # those that changed a stale entry's code
    notes: tuple[str, ...] = ()  # what the user should be told after a write
    similar: tuple[Entry, ...] = ()  # what a save found that is much like it
    stale: str = ""  # why, if its code has changed or gone
    remarks: tuple[str, ...] = ()  # what else bears on trusting it, such as its age
    diff: str = ""  # of a stale entry's code
    memory: str = ""  # the label of the neighbour that it is from
    session: str = ""  # the id of the past session that saved it, if this user's history has that
    session_title: str = ""
    times_given: int = 0  # to this user's sessions, unasked
    was_there: bool = False  # a write found it already saved
    is_purged: bool = False

    @property
    def whose(self) -> str:
        """The label of its memory, as people read it."""
        return "root" if self.memory == "." else self.memory

    def to_json(self) -> dict[str, Any]:
        """Return the public fields, as docs/commands.md lists them."""
        entry = self.entry
        data: dict[str, Any] = {
            "id": entry.id,
            "section": entry.section,
            "text": entry.text,
            "status": "purged" if self.is_purged else str(entry.status),
            "date": entry.date,
            "time": entry.time,
            "author": entry.author,
            "file": entry.file.name,
            "tags": list(entry.tags),
            "scope": entry.scope,
            "anchors": entry.targets,
            "expires": entry.expires,
            "confidence": entry.confidence,
            "supersedes": list(entry.supersedes),
            "sources": list(entry.sources),
            "history": fields.Events().to_json(entry.history),
        }
        if entry.kind is Kind.CHANGE:
            data.update(
                Change.parse(entry.text).to_json(), branch=entry.branch, commit=entry.commit
            )
        optional = {
            "context": list(entry.context),
            "excerpt": self.excerpt,
            "why": self.why,
            "session": self.session,
            "times_given": self.times_given,
            "stale": self.stale,
            "remarks": list(self.remarks),
            "diff": self.diff,
            "memory": self.memory,
            "pinned": entry.is_pinned,
            "package": entry.package,
            "commits": [commit.as_dict() for commit in self.commits],
            "notes": list(self.notes),
            "similar": [Result(other).to_json() for other in self.similar],
        }
        data.update({name: value for name, value in optional.items() if value})
        return data


class Results(list[Result]):
    """A list that also says how many were left out, and what the user should be told."""

    def __init__(
        self, results: Iterable[Result] = (), *, more: int = 0, notes: Iterable[str] = ()
    ) -> None:
        super().__init__(results)
        self.more = more
        self.notes = list(notes)

    @classmethod
    def of(cls, entries: Iterable[Entry], *, more: int = 0, notes: Iterable[str] = ()) -> Results:
        return cls(map(Result, entries), more=more, notes=notes)

    @property
    def entries(self) -> list[Entry]:
        return [result.entry for result in self]
