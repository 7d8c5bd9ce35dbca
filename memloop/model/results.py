"""What operations give back: entries, each with what that operation found out about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from memloop.base import TYPE_CHECKING, Record
from memloop.model.change import Change
from memloop.model.entry import Entry, Kind

if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")

_IN_EVERY_RESULT = """id section text status date time author file tags scope anchors expires
    confidence supersedes sources history""".split()
_IN_SOME_RESULTS = """context excerpt why session times_given stale remarks diff memory pinned
    package commits notes""".split()


def _stored(read: Callable[[Entry], T]) -> T:
    """Declare an attribute of a result that is read from its entry."""
    return property(lambda result: read(result.entry))  # type: ignore[return-value]


class Result(Record):
    """An entry as programs see it, as `memloop.Entry`. Its attributes are the JSON fields."""

    entry: Entry  # internal
    why: str = ""  # why it is in a list of related, contested or stale entries
    excerpt: str = ""  # the part that matched a search
    commits: list[dict[str, str]] = []  # those that changed a stale entry's code
    notes: list[str] = []  # what the user should be told after a write
    similar: list[Result] = []  # what a save found that is much like it
    stale: str = ""  # why, if its code has changed or gone
    remarks: list[str] = []  # what else bears on trusting it, such as its age
    diff: str = ""  # of a stale entry's code
    memory: str = ""  # the label of the neighbour that it is from
    session: str = ""  # the id of the past session that saved it, if this user's history has that
    session_title: str = ""
    times_given: int = 0  # to this user's sessions, unasked
    was_there: bool = False  # a write found it already saved

    id = _stored(lambda entry: entry.id)
    section = _stored(lambda entry: entry.section)
    text = _stored(lambda entry: entry.text)
    status = _stored(lambda entry: str(entry.status))
    date = _stored(lambda entry: entry.date)
    time = _stored(lambda entry: entry.time)
    author = _stored(lambda entry: entry.author)
    file = _stored(lambda entry: str(entry.file))
    tags = _stored(lambda entry: list(entry.tags))
    scope = _stored(lambda entry: entry.scope)
    anchors = _stored(lambda entry: entry.targets)
    expires = _stored(lambda entry: entry.expires)
    confidence = _stored(lambda entry: entry.confidence)
    supersedes = _stored(lambda entry: list(entry.supersedes))
    sources = _stored(lambda entry: list(entry.sources))
    history = _stored(lambda entry: [event.to_json() for event in entry.history])
    context = _stored(lambda entry: list(entry.context))
    pinned = _stored(lambda entry: entry.is_pinned)
    package = _stored(lambda entry: entry.package)
    branch = _stored(lambda entry: entry.branch)
    commit = _stored(lambda entry: entry.commit)

    @property
    def whose(self) -> str:
        """The label of its memory, as people read it."""
        return "root" if self.memory == "." else self.memory

    def to_dict(self) -> dict[str, Any]:
        """Return the public fields, as docs/commands.md lists them."""
        data = {name: getattr(self, name) for name in _IN_EVERY_RESULT}
        if self.entry.kind is Kind.CHANGE:
            data.update(Change.parse(self.text).to_json(), branch=self.branch, commit=self.commit)
        data.update({name: value for name in _IN_SOME_RESULTS if (value := getattr(self, name))})
        if self.similar:
            data["similar"] = [other.to_dict() for other in self.similar]
        return data

    def __eq__(self, other: object) -> bool:
        """Compare what is stored, whatever an operation found out."""
        return (
            isinstance(other, Result)
            and Result(self.entry).to_dict() == Result(other.entry).to_dict()
        )

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Entry {self.id} {self.status} {self.section}: {self.text[:60]!r}>"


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
