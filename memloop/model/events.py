"""What has happened to an entry since it was saved."""

from __future__ import annotations

from memloop.records import Record, Word


class Action(Word):
    ARCHIVED = "archived"
    DONE = "done"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"
    RESTORED = "restored"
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
