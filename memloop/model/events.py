"""What has happened to an entry since it was saved."""

from __future__ import annotations

from memloop.records import Record, Word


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
