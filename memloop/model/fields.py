"""An entry's fields as JSON, for a backup and the index, and the checks on a value from outside."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from memloop.base import Any
from memloop.model import files
from memloop.model.anchor import Anchor
from memloop.model.entry import Entry, Event, Kind, action_named
from memloop.text import dates, plain


def as_mapping(value: object) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise ValueError(f"expected an object, not {type(value).__name__}")
    return value or {}


def as_list(value: object) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise ValueError(f"expected a list, not {type(value).__name__}")
    return value or []


def as_text(value: object) -> str:
    if isinstance(value, (dict, list)):
        raise ValueError(f"expected text, not {type(value).__name__}")
    return "" if value is None else plain.encodable(str(value))


def as_texts(value: object) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else as_list(value)
    return tuple(filter(None, map(as_text, listed)))


def as_moment(value: object) -> str:
    typed = as_text(value)
    normal = dates.normal(typed) if typed else ""
    if typed and not normal:
        raise ValueError(f"{typed[:40]!r} is not an ISO 8601 date")
    return normal


def as_fraction(value: object) -> float | None:
    if value is None:
        return None
    number = float(as_text(value))
    if not 0 <= number <= 1:
        raise ValueError("a confidence must be from 0 to 1")
    return round(number, 3)


def _as_events(value: object) -> tuple[Event, ...]:
    events = []
    for parts in map(as_mapping, as_list(value)):
        action, *rest = (
            as_text(parts.get(name)) for name in ("action", "time", "author", "detail")
        )
        events.append(Event(action_named(action), *rest))
    return tuple(events)


def _as_anchors(value: object) -> tuple[Anchor, ...]:
    prints = as_mapping(value).items()
    return tuple(Anchor.parse(as_text(target), as_text(mark)) for target, mark in prints)


def _as_pairs(value: object) -> tuple[tuple[str, str], ...]:
    pairs = tuple((key, word) for key, word in map(as_texts, as_list(value)))
    if not all(re.fullmatch("[a-z][a-z-]*", key) for key, _ in pairs):
        raise ValueError("a field's name is not valid")
    return pairs


# How each field that is stored is read from JSON.
_READERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(["id", "text", "author", "section", "group", "scope", "package"], as_text),
    **dict.fromkeys(["branch", "saved_on", "commit", "patch", "rival_of"], as_text),
    **dict.fromkeys(["time", "expires", "date"], as_moment),
    **dict.fromkeys(["tags", "supersedes", "sources", "context"], as_texts),
    **dict.fromkeys(["earlier_wordings", "compatible_with"], as_texts),
    **dict.fromkeys(["is_lead", "is_pinned", "is_cold", "is_item", "is_unstamped"], bool),
    "has_no_secret": bool,
    "context_parts": lambda value: int(as_text(value)),
    "confidence": as_fraction,
    "anchors": _as_anchors,
    "history": _as_events,
    "unknown": _as_pairs,
    "file": lambda value: files.named(as_text(value)),
    "kind": lambda value: Kind(as_text(value)),
}
_RENAMED = {
    "rival_of": "rival",
    "earlier_wordings": "was",
    "compatible_with": "stands",
    "anchors": "prints",
    "has_no_secret": "no_secret",
}
_KEYS = {name: _RENAMED.get(name, name.removeprefix("is_")) for name in _READERS}
_NAMES = {key: name for name, key in _KEYS.items()}


def to_json(entry: Entry, *, with_defaults: bool = True) -> dict[str, object]:
    given = entry.as_dict() if with_defaults else vars(entry)
    return {
        _KEYS[name]: _plain(name, value)
        for name, value in given.items()
        if name in _KEYS and (with_defaults or value != getattr(Entry, name))
    }


def from_json(data: Mapping[str, object]) -> Entry:
    """Read an entry, and raise `ValueError` if a field is not valid."""
    given = ((_NAMES[key], value) for key, value in data.items() if key in _NAMES)
    values: dict[str, Any] = {name: _READERS[name](value) for name, value in given}
    return Entry(**values)


def _plain(name: str, value: Any) -> object:
    if name == "anchors":
        return {anchor.target: anchor.fingerprint for anchor in value}
    if name == "history":
        return [event.to_json() for event in value]
    if name == "unknown":
        return list(map(list, value))
    if name in ("file", "kind"):
        return value.name if name == "file" else str(value)
    return list(value) if isinstance(value, tuple) else value
