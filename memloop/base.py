"""What every module builds on: errors, frozen records and string enums.

Importing `dataclasses` or `typing` would take a hook longer than its own work does. A `Record` is
a frozen dataclass to a type checker, and a plain class when it runs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum

__all__ = ["TYPE_CHECKING", "Any", "Record", "Word", "replace"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dataclasses import replace
    from typing import Any

    from typing_extensions import dataclass_transform
else:
    Any = object

    def dataclass_transform(**options):
        return lambda cls: cls

    def replace(record, **changes):
        if not changes.keys() <= record._known:
            raise record._misuse()
        copy = object.__new__(type(record))  # quicker than checking every field again
        vars(copy).update(vars(record), **changes)
        return copy


Progress = Callable[[str, int, int], None]  # the task's name, the count done, and the total


@dataclass_transform(frozen_default=True)
class Record:
    """A subclass declares its fields as annotations. A default of `[]` is never shared."""

    _names = tuple[str, ...]()
    _known = _required = _lists = frozenset[str]()

    def __init_subclass__(cls) -> None:
        cls._names = (*cls._names, *vars(cls).get("__annotations__", ()))
        cls._known = frozenset(cls._names)
        cls._required = frozenset(name for name in cls._names if not hasattr(cls, name))
        cls._lists = frozenset(name for name in cls._names if getattr(cls, name, None) == [])

    def __init__(self, *values: object, **fields: object) -> None:
        if values:
            fields.update(zip(self._names, values))
        if len(values) > len(self._names) or not self._required <= fields.keys() <= self._known:
            raise self._misuse()
        for name in self._lists:
            fields.setdefault(name, [])
        vars(self).update(fields)

    def _misuse(self) -> TypeError:
        return TypeError(f"{type(self).__name__} takes {', '.join(self._names)}")

    def as_dict(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self._names}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen; use replace()")

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self):
            return False
        return all(getattr(self, name) == getattr(other, name) for name in self._names)

    def __hash__(self) -> int:
        return hash(getattr(self, self._names[0]))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class Word(str, Enum):
    """An enum that prints, and goes into JSON and SQL, as its value: Python 3.11's `StrEnum`."""

    def __str__(self) -> str:
        return str(self.value)


class MemloopError(Exception):
    """Something the user can put right. The message is one line: the cause, then the remedy."""


class NoSuchEntry(MemloopError):
    def __init__(self, id: str) -> None:
        super().__init__(f"no entry has the id {id[:40]!r}; `memloop recall WORDS` finds ids")
        self.id = id


class EditedMeanwhile(MemloopError):
    """A program that ignores the lock changed a file during a write. Trying again is safe."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} keeps changing while memloop writes it; nothing was saved, try again"
        )


def unknown(what: str, name: str, choices: Iterable[str]) -> MemloopError:
    """Make the error for a name that is not among the choices, suggesting the nearest."""
    from difflib import get_close_matches

    wanted = name.casefold()
    known = {choice.casefold(): choice for choice in choices}
    near = [key for key in known if wanted in key.split()] or get_close_matches(wanted, known, n=1)
    hint = (
        f"did you mean {known[near[0]]!r}?" if near else f"choose from: {', '.join(known.values())}"
    )
    return MemloopError(f"unknown {what} {name[:80]!r}; {hint}")
