"""One remembered thing. A plain class, because `dataclasses` costs a hook half its time to import."""

from __future__ import annotations

from memloop.format import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

CURRENT = ("live", "contested")
STATUSES = (*CURRENT, "archived", "superseded", "retracted", "expired")
_PUBLIC = (
    "id section text status date time author file tags scope anchors expires confidence supersedes sources"
).split()
_IN_SOME_RESULTS = ("excerpt", "why", "commits", "notes")


class Entry:
    """An entry as read from the files. `to_dict` gives the public fields; the others are internal."""

    id: str = ""
    section: str = ""
    text: str = ""
    status: str = "live"
    date: str = ""
    time: str = ""
    author: str = ""
    file: str = ""
    scope: str = ""
    expires: str = ""
    confidence: float | None = None

    kind: str = "note"  # or checkpoint, change, pinned, topic
    cold: bool = False  # written in an archive
    strayed: bool = False  # left under another section's heading by a merge
    group: str = ""  # the subheading above it
    branch: str = ""
    commit: str = ""
    patch: str = ""
    rival: str = ""  # the id of which this is a second version
    rank: str = ""  # sorts entries from oldest to newest
    was_there: bool = False  # on the result of a write that found it already saved
    excerpt: str = ""  # in a search result, the part that matched
    why: str = ""  # in a list of related, contested or stale entries, why it is there
    commits: Sequence[dict[str, str]] = ()  # in a list of stale entries, those that changed its code

    def __init__(self, **fields: Any) -> None:
        self.tags: list[str] = []
        self.supersedes: list[str] = []
        self.sources: list[str] = []
        self.prints: dict[str, str] = {}  # anchor -> its fingerprint when saved
        self.stands: list[str] = []  # entries confirmed not to contradict this one
        self.history: list[dict[str, str]] = []  # each has action, time, author and detail
        self.unknown: list[list[str]] = []  # comment fields from a later release, kept as they are
        self.notes: list[str] = []  # on the result of a write: what the user should be told
        self.similar: list[Entry] = []  # on the result of a save
        self.__dict__.update(fields)

    @property
    def anchors(self) -> list[str]:
        return list(self.prints)

    @property
    def is_current(self) -> bool:
        return self.status in CURRENT

    @property
    def is_personal(self) -> bool:
        return self.file in names.PERSONAL

    @property
    def is_doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < 0.5

    @property
    def reasons(self) -> list[str]:
        """What people said when they retracted or moved it."""
        return [e["detail"] for e in self.history if e["action"] in ("retracted", "moved") and e["detail"]]

    @property
    def home(self) -> str:
        """The file that it belongs in while it is live."""
        if self.kind == "change":
            return names.AUTO_CHANGES if self.is_personal else names.CHANGES
        personal = self.kind == "checkpoint" or self.section == names.STATE_SECTION
        return names.CONTEXT if personal else names.MEMORY

    def in_archive(self) -> Entry:
        return self.but(cold=True, file=names.CONTEXT if self.is_personal else names.ARCHIVE)

    def but(self, **changes: Any) -> Entry:
        return Entry(**{**self.__dict__, **changes})

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _PUBLIC}
        fields["history"] = self.history
        if self.kind == "change":
            from memloop.format.change import Change

            fields.update(Change.parse(self.text).to_dict(), branch=self.branch, commit=self.commit)
        fields.update({name: getattr(self, name) for name in _IN_SOME_RESULTS if getattr(self, name)})
        if self.similar:
            fields["similar"] = [entry.to_dict() for entry in self.similar]
        return fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and all(getattr(self, n) == getattr(other, n) for n in _PUBLIC)

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Entry {self.id} {self.status} {self.section}: {self.text[:60]!r}>"


class Entries(list[Entry]):
    """A list of entries that also says how many were left out, and what the user should be told."""

    def __init__(self, entries: Iterable[Entry] = (), *, more: int = 0, notes: Iterable[str] = ()) -> None:
        super().__init__(entries)
        self.more = more
        self.notes = list(notes)


def covers(outer: str, inner: str) -> bool:
    """Whether one scope includes another: `team/core` has `team/core/auth` but not `team/core-secrets`."""
    return not outer or inner == outer or inner.startswith(outer + "/")
