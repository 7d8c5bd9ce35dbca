"""How an operation reports a failure that memloop expects, and its progress."""

from __future__ import annotations

from collections.abc import Callable, Iterable

Progress = Callable[[str, int, int], None]  # the task's name, the count done, and the total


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
