"""One remembered thing, as the files hold it, and the events of its life."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from zlib import crc32

from memloop.base import Any, Record, Word, replace
from memloop.model import files
from memloop.model.anchor import MENTIONED, Anchor
from memloop.model.change import Change
from memloop.model.context import SIGN, Context
from memloop.model.files import FileRole, MemoryFile
from memloop.model.schema import ARCHIVE_HEADING, FIXED_NAMES, NO_HEADING, Role
from memloop.rules import triggers
from memloop.rules.triggers import Trigger
from memloop.text import cites, plain


class Action(Word):
    ARCHIVED = "archived"
    DONE = "done"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"
    RESTORED = "restored"
    DELETED = "deleted"  # only a merge notes this, on a wording that the other side had changed
    MOVED = "moved"
    CONFIRMED = "confirmed"
    DESCRIBED = "described"
    EDITED = "edited"
    PINNED = "pinned"
    UNPINNED = "unpinned"


_ACTIONS = {action.value: action for action in Action}


def action_named(word: str) -> Action | str:
    """Look an action up. One from a later release stays as it was written."""
    return _ACTIONS.get(word, word)


class Event(Record):
    action: Action | str
    time: str = ""
    author: str = ""
    detail: str = ""

    @classmethod
    def parse(cls, word: str) -> Event:
        """Read `ACTION|TIME|AUTHOR|DETAIL`, in which only the detail may have a bar."""
        action, *rest = word.split("|", 3)
        return cls(action_named(action), *rest)

    def to_word(self) -> str:
        parts = [part.replace("|", "/") for part in (self.action, self.time, self.author)]
        return "|".join([*parts, self.detail]).rstrip("|")

    def to_json(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.as_dict().items()}


class Kind(Word):
    NOTE = "note"
    CHECKPOINT = "checkpoint"
    CHANGE = "change"
    PINNED = "pinned"
    TOPIC = "topic"
    SOURCE = "source"


class Status(Word):
    LIVE = "live"
    CONTESTED = "contested"
    ARCHIVED = "archived"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"
    EXPIRED = "expired"
    PURGED = "purged"  # only what `purge` returns has this


SAVED_KINDS = (Kind.NOTE, Kind.CHECKPOINT, Kind.CHANGE)
CURRENT = (Status.LIVE, Status.CONTESTED)
STILL_TRUE = (*CURRENT, Status.ARCHIVED)
WITHDRAWN = (Status.SUPERSEDED, Status.RETRACTED)

_DOUBTFUL_BELOW = 0.5
_MOST_MENTIONED = 5
_MOST_SENTENCES = 20
_QUALIFIES = r"(?i)^(?:for|if|when)\b|\b(?:not|never|don.?ts?|avoid|anti|bad|wrong|forbidden)\b"
_LABELS = ("author", "section", "group", "scope", "branch", "saved_on", "package")
_STATUS_AFTER: dict[str, Status] = {
    Action.ARCHIVED: Status.ARCHIVED,
    Action.DONE: Status.ARCHIVED,
    Action.SUPERSEDED: Status.SUPERSEDED,
    Action.RETRACTED: Status.RETRACTED,
    Action.DELETED: Status.RETRACTED,
    Action.RESTORED: Status.ARCHIVED,  # and then put back in the archive by hand
}

# How an event's detail names the entry that took this one's place.
_SUCCEEDED: dict[str, str] = {
    Action.SUPERSEDED: "by ",
    Action.DONE: "as ",
    Action.ARCHIVED: "merged into ",
}


class Entry(Record):
    """`format/comment.py` and `model/fields.py` say how each field is stored."""

    id: str = ""
    text: str = ""

    # The comment holds these.
    time: str = ""
    author: str = ""
    section: str = ""
    group: str = ""  # the subheading above it
    context_parts: int = 0  # how many are in front of its text
    is_lead: bool = False  # it only introduces other entries
    scope: str = ""
    expires: str = ""
    branch: str = ""
    saved_on: str = ""  # for state, a branch that it is not confined to
    package: str = ""  # the part of a monorepo that it is about
    commit: str = ""
    patch: str = ""
    rival_of: str = ""
    earlier_wordings: tuple[str, ...] = ()  # as digests
    tags: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    compatible_with: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    confidence: float | None = None
    is_pinned: bool = False
    has_no_secret: bool = False  # the user says so
    history: tuple[Event, ...] = ()
    unknown: tuple[tuple[str, str], ...] = ()  # from a later release

    # Its place in the files gives these.
    file: MemoryFile = files.MEMORY
    kind: Kind = Kind.NOTE
    is_cold: bool = False
    date: str = ""
    context: Context = ()
    is_item: bool = False  # of a list
    is_unstamped: bool = False  # it has no comment, and so no id

    # The schema and the other entries give these, each time that it is read.
    role: Role = Role.OTHER
    status: Status = Status.LIVE
    rank: str = ""  # sorts entries from oldest to newest
    is_strayed: bool = False  # a merge left it in another place than its own

    @property
    def is_current(self) -> bool:
        return self.status in CURRENT

    @property
    def is_personal(self) -> bool:
        return self.file.is_personal

    @property
    def is_typed(self) -> bool:
        """Whether a person wrote it into a file. It may have a day, but only a save has a time."""
        return not self.author and "T" not in self.time

    @property
    def statement(self) -> str:
        """Its text without the lines that say when it applies."""
        return triggers.statement(self.text)

    @property
    def triggers(self) -> tuple[Trigger, ...]:
        return triggers.split(self.text)[1]

    @property
    def wording(self) -> str:
        """Its text, however that is wrapped."""
        return plain.one_line(self.text)

    @property
    def wording_digest(self) -> str:
        return f"{crc32(self.wording.encode('utf-8', 'replace')):08x}"

    @property
    def saying(self) -> str:
        """The same for any entry with the same words, wherever it is written."""
        return saying(self.statement)

    @property
    def sentences(self) -> list[str]:
        """What a source states outright: nothing, if it is under "Avoid" or for some paths."""
        if any(re.search(_QUALIFIES, part) for part in self.whole_context):
            return []
        prose = self.statement.partition("```")[0].replace("**", "")
        parts = re.split(r"(?<=[.!?])\s+|\n(?=\s*[-*\n])", prose)[:_MOST_SENTENCES]
        return list(dict.fromkeys(filter(str.strip, [prose, *parts])))

    @property
    def substance(self) -> tuple[object, ...]:
        """What it says, and where that holds. Of entries that share this, a model needs one."""
        statement = self.statement
        said = plain.as_said(statement), plain.one_line(self.text.removeprefix(statement))
        return said, self.whole_context, self.scope, self.package, self.expires

    @property
    def position(self) -> int:
        """Its position in its section of its file."""
        return int(self.rank[-7:] or 0)

    @property
    def whole_context(self) -> Context:
        """Its context for showing it away from its section, whose heading may be its subject."""
        is_own_heading = self.role is Role.OTHER or self.kind in (Kind.TOPIC, Kind.SOURCE)
        if is_own_heading and self.section not in (NO_HEADING, ARCHIVE_HEADING):
            return self.section, *self.context
        return self.context

    def key_of(self, place: Context) -> str:
        """Return a key that names one context in this entry's section."""
        return f"{crc32(repr((self.file.name, self.section, place)).encode()):08x}{len(place)}"

    @property
    def is_doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < _DOUBTFUL_BELOW

    @property
    def is_explained(self) -> bool:
        """Whether someone has given this change record a reason, or a summary of their own."""
        return bool(self.events(Action.DESCRIBED) or Change.parse(self.text).reason)

    @property
    def is_standing(self) -> bool:
        """Whether it is in every brief, and is never compressed."""
        return self.is_pinned or self.role is Role.CONVENTIONS

    @property
    def depends_on_code(self) -> bool:
        """Later changes to the code leave a record of the past true."""
        return self.role not in (Role.LOG, Role.COMPLETED, Role.CHANGES)

    @property
    def dependencies(self) -> tuple[Anchor, ...]:
        """Its anchors; or, if a person typed it and nobody has confirmed it, the paths in it."""
        if self.anchors or self.author or "." not in self.text or not self.depends_on_code:
            return self.anchors
        if self.kind is not Kind.NOTE or self.events(Action.CONFIRMED):
            return ()
        paths = cites.paths(self.statement[:2000])[:_MOST_MENTIONED]
        return tuple(Anchor(path, fingerprint=MENTIONED) for path in paths)

    def events(self, action: Action) -> tuple[Event, ...]:
        return tuple(event for event in self.history if event.action is action)

    @property
    def targets(self) -> list[str]:
        return [anchor.target for anchor in self.anchors]

    @property
    def reasons(self) -> list[str]:
        """What people said when they retracted or moved it."""
        explained = (Action.RETRACTED, Action.MOVED)
        return [
            event.detail for event in self.history if event.action in explained and event.detail
        ]

    @property
    def life(self) -> tuple[Event, ...]:
        """The events that retired or restored it."""
        return tuple(event for event in self.history if event.action in _STATUS_AFTER)

    def has_outlived(self, other: Entry) -> bool:
        """Tell whether this copy was retired or restored after all that the other knows of."""
        return len(self.life) > len(other.life) and self.life[: len(other.life)] == other.life

    @property
    def written_status(self) -> Status:
        """What this one copy says. Expiry, conflicts and other copies are the index's to weigh."""
        if not self.is_cold:
            return Status.LIVE
        life = self.life
        return _STATUS_AFTER[life[-1].action] if life else Status.ARCHIVED

    @property
    def successor(self) -> str:
        """The id of the entry that it was retired in favour of, if any."""
        life = self.life if self.is_cold else ()
        if life and life[-1].action in _SUCCEEDED:
            lead = _SUCCEEDED[life[-1].action]
            if life[-1].detail.startswith(lead):
                return life[-1].detail.removeprefix(lead).partition(":")[0]
        return ""

    @property
    def last_touched(self) -> str:
        return self.history[-1].time if self.history else self.time

    @property
    def home(self) -> MemoryFile:
        """The file that it belongs in while it is hot."""
        if self.kind is Kind.CHANGE:
            return files.AUTO_CHANGES if self.is_personal else files.CHANGES
        if self.kind is Kind.CHECKPOINT or self.role is Role.STATE or self.is_personal:
            return files.CONTEXT
        return files.MEMORY

    @property
    def usual_file(self) -> MemoryFile:
        """The file that a write would put it in, if there were no branch files or private ones."""
        if self.is_cold and not self.is_personal:
            return files.ARCHIVE
        if self.file.role is not FileRole.PENDING:
            return self.file.public
        return files.CHANGES if self.kind is Kind.CHANGE else files.MEMORY

    @property
    def home_section(self) -> str:
        """The section to restore it to. A personal one under a heading of its own is state."""
        is_in_schema = self.kind is Kind.NOTE and self.role is not Role.OTHER
        if not self.is_personal or self.kind is Kind.CHANGE or is_in_schema:
            return self.section
        return FIXED_NAMES[Role.LOG if self.kind is Kind.CHECKPOINT else Role.STATE]

    def at_home(self) -> Entry:
        return replace(self, is_cold=False, file=self.home)

    def in_archive(self) -> Entry:
        """Return the entry as archived. A personal one stays in the personal file."""
        return replace(
            self, is_cold=True, file=files.CONTEXT if self.is_personal else files.ARCHIVE
        )

    def with_event(self, event: Event) -> Entry:
        return replace(self, history=(*self.history, event))

    def pinned(self, event: Event) -> Entry:
        """Pin or unpin the entry. The event is what lets a merge tell which came last."""
        others = (e for e in self.history if e.action not in (Action.PINNED, Action.UNPINNED))
        return replace(self, is_pinned=event.action is Action.PINNED, history=(*others, event))

    def with_labels(self, rewrite: Callable[[str], str]) -> Entry:
        """Pass people's text in every field but `text` through `rewrite`."""
        changes: dict[str, Any] = {
            name: rewrite(vars(self)[name]) for name in _LABELS if vars(self).get(name)
        }
        if self.tags:
            changes["tags"] = tuple(dict.fromkeys(filter(None, map(rewrite, self.tags))))
        if self.context:
            parts = (rewrite(part).replace(SIGN, ">") for part in self.context)
            changes["context"] = tuple(filter(None, parts))
        if self.history:
            changes["history"] = tuple(
                replace(event, author=rewrite(event.author), detail=rewrite(event.detail))
                for event in self.history
            )
        return self if changes.items() <= vars(self).items() else replace(self, **changes)


def distinct(entries: Iterable[Entry]) -> list[Entry]:
    """List the first entry with each id, in order."""
    found: dict[str, Entry] = {}
    for entry in entries:
        found.setdefault(entry.id, entry)
    return list(found.values())


def saying(text: str) -> str:
    bare = plain.as_said(text.replace("*", "").replace("`", ""))
    return f"{crc32(bare.encode('utf-8', 'replace')):08x}{len(bare)}"


def typed_ones_as_written(entries: Iterable[Entry]) -> list[Entry]:
    """Reorder entries so that what was typed into one section has its author's order."""
    given = list(entries)
    places: dict[tuple[str, str], list[int]] = {}
    for at, entry in enumerate(given):
        if entry.is_typed or entry.context:
            places.setdefault((entry.file.name, entry.section), []).append(at)
    ordered = list(given)
    for turns in places.values():
        for turn, at in zip(turns, sorted(turns, key=lambda at: given[at].position)):
            ordered[turn] = given[at]
    return ordered
