"""The forms that an entry's fields take, and the checks on a JSON value from outside.

A form says how a value is written in an entry's comment, how it is written in JSON (a backup, and
the index), and which parts of it are people's text, in which there could be a secret.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from memloop.model import context, files
from memloop.model.anchor import Anchor
from memloop.model.events import Event, action_named
from memloop.records import TYPE_CHECKING, Record, replace
from memloop.text import dates, plain

if TYPE_CHECKING:
    from typing import Any


Rewrite = Callable[[str], str]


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


class Form:
    """Text that memloop made, such as an id. The other forms say how they differ from this."""

    default: Any = ""

    @property
    def has_labels(self) -> bool:
        return type(self).rewritten is not Form.rewritten

    def to_words(self, value: Any) -> list[str]:
        """List the values to write after the field's key in a comment."""
        return [value]

    def with_word(self, value: Any, word: str) -> Any:
        """Read one word of a comment into the value, or raise `ValueError`."""
        return word

    def to_json(self, value: Any) -> object:
        return value

    def from_json(self, data: object) -> Any:
        """Read the value from JSON, or raise `ValueError`."""
        return as_text(data)

    def rewritten(self, value: Any, rewrite: Rewrite) -> Any:
        """Return the value with people's text in it passed through `rewrite`."""
        return value


class Label(Form):
    """One line of people's text."""

    def rewritten(self, value: str, rewrite: Rewrite) -> str:
        return rewrite(value)


class Moment(Form):
    def with_word(self, value: str, word: str) -> str:
        return as_moment(word)

    def from_json(self, data: object) -> str:
        return as_moment(data)


class Flag(Form):
    default = False

    def to_words(self, value: bool) -> list[str]:
        return ["true"]

    def with_word(self, value: bool, word: str) -> bool:
        if word != "true":
            raise ValueError(word)
        return True

    def from_json(self, data: object) -> bool:
        return bool(data)


class Choice(Form):
    """A member of the enum that the default is from."""

    def __init__(self, default: Any) -> None:
        self.default = default

    def to_json(self, value: Any) -> str:
        return str(value)

    def from_json(self, data: object) -> Any:
        return type(self.default)(as_text(data))


class File(Form):
    default = files.MEMORY

    def to_json(self, value: files.MemoryFile) -> str:
        return value.name

    def from_json(self, data: object) -> files.MemoryFile:
        return files.named(as_text(data))


class Fraction(Form):
    default = None

    def to_words(self, value: float) -> list[str]:
        return [f"{value:g}"]

    def with_word(self, value: float | None, word: str) -> float:
        if not re.fullmatch(r"0?\.[0-9]+|0|1(?:\.0*)?", word):
            raise ValueError(word)
        return float(word)

    def from_json(self, data: object) -> float | None:
        return as_fraction(data)


class Count(Form):
    default = 0

    def to_words(self, value: int) -> list[str]:
        return [str(value)]

    def with_word(self, value: int, word: str) -> int:
        if not re.fullmatch("[0-9]{1,2}", word):
            raise ValueError(word)
        return int(word)

    def from_json(self, data: object) -> int:
        return self.with_word(0, as_text(data))


class Ids(Form):
    default: Any = ()

    def to_words(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def with_word(self, value: tuple[str, ...], word: str) -> tuple[str, ...]:
        return (*value, word)

    def to_json(self, value: tuple[str, ...]) -> object:
        return list(value)

    def from_json(self, data: object) -> tuple[str, ...]:
        return as_texts(data)


class Labels(Ids):
    def rewritten(self, value: tuple[str, ...], rewrite: Rewrite) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(rewrite, value))))


class Parts(Ids):
    """Labels whose order matters, and which may repeat."""

    def rewritten(self, value: tuple[str, ...], rewrite: Rewrite) -> tuple[str, ...]:
        return tuple(filter(None, (rewrite(part).replace(context.SIGN, ">") for part in value)))


class Anchors(Form):
    default = ()

    def to_words(self, value: tuple[Anchor, ...]) -> list[str]:
        return [f"{anchor.target}@{anchor.fingerprint}" for anchor in value]

    def with_word(self, value: tuple[Anchor, ...], word: str) -> tuple[Anchor, ...]:
        found = re.fullmatch(r"(?s)(.*)@(\w*)", word)
        anchor = Anchor.parse(found[1], found[2]) if found else Anchor.parse(word)
        return (*(other for other in value if other.target != anchor.target), anchor)

    def to_json(self, value: tuple[Anchor, ...]) -> object:
        return {anchor.target: anchor.fingerprint for anchor in value}

    def from_json(self, data: object) -> tuple[Anchor, ...]:
        return tuple(
            Anchor.parse(as_text(target), as_text(fingerprint))
            for target, fingerprint in as_mapping(data).items()
        )


class Events(Form):
    """Each is written `ACTION|TIME|AUTHOR|DETAIL`, and only the detail may have a bar in it."""

    default = ()

    def to_words(self, value: tuple[Event, ...]) -> list[str]:
        words = []
        for event in value:
            parts = [part.replace("|", "/") for part in (event.action, event.time, event.author)]
            words.append("|".join([*parts, event.detail]).rstrip("|"))
        return words

    def with_word(self, value: tuple[Event, ...], word: str) -> tuple[Event, ...]:
        action, *rest = word.split("|", 3)
        return (*value, Event(action_named(action), *rest))

    def to_json(self, value: tuple[Event, ...]) -> object:
        return [{**event.as_dict(), "action": str(event.action)} for event in value]

    def from_json(self, data: object) -> tuple[Event, ...]:
        events = []
        for parts in map(as_mapping, as_list(data)):
            action = action_named(as_text(parts.get("action")))
            rest = [as_text(parts.get(name)) for name in ("time", "author", "detail")]
            events.append(Event(action, *rest))
        return tuple(events)

    def rewritten(self, value: tuple[Event, ...], rewrite: Rewrite) -> tuple[Event, ...]:
        return tuple(
            replace(event, author=rewrite(event.author), detail=rewrite(event.detail))
            for event in value
        )


class Pairs(Form):
    """Keys and values of a comment, as they were written."""

    default = ()

    def to_json(self, value: tuple[tuple[str, str], ...]) -> object:
        return [list(pair) for pair in value]

    def from_json(self, data: object) -> tuple[tuple[str, str], ...]:
        pairs = tuple((key, value) for key, value in map(as_texts, as_list(data)))
        if not all(re.fullmatch("[a-z][a-z-]*", key) for key, _ in pairs):
            raise ValueError("a field's name is not valid")
        return pairs


class Field(Record):
    name: str
    form: Form
    comment_key: str  # empty if the comment does not hold it
    json_key: str

    def is_default(self, value: object) -> bool:
        return bool(value is self.form.default or value == self.form.default)


FIELDS: dict[str, Field] = {}


class _Declaration:
    def __init__(self, form: Form, comment_key: str, json_key: str) -> None:
        self._form = form
        self._comment_key = comment_key
        self._json_key = json_key

    def __set_name__(self, owner: type, name: str) -> None:
        FIELDS[name] = Field(name, self._form, self._comment_key, self._json_key or name)
        setattr(owner, name, self._form.default)


def stored(form: Form, comment: str = "", *, json: str = "") -> Any:
    """Declare a field of `Entry`, with its key in the comment, and in JSON if not its name."""
    return _Declaration(form, comment, json)
