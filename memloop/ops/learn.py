"""Gather what the person keeps saying, and the errors that recur, for a model to propose rules."""

from __future__ import annotations

import re
from typing import Any

from memloop import state
from memloop.errors import MemloopError
from memloop.history import progress, upkeep
from memloop.history.records import History
from memloop.history.recurring import Recurring, recurring_errors
from memloop.history.repeats import Saying, likeliest_first
from memloop.history.wording import CAUTION
from memloop.index.filter import EVERYTHING
from memloop.model.entry import STILL_TRUE, Kind
from memloop.records import replace
from memloop.search import entries
from memloop.search.similarity import Subject
from memloop.store.store import Store
from memloop.text import plain

MOST_CHARS = 28_000  # Claude Code passes on 30,000 of a command's output
_FOR_ERRORS = 4000
_FOR_THE_ENDING = 600
_MOST_LABELS = 3
_SHARE_COVERED = 0.6
_NOTES = replace(
    EVERYTHING, statuses=STILL_TRUE, kinds=(Kind.NOTE, Kind.PINNED, Kind.TOPIC, Kind.SOURCE)
)
_MESSAGES = f"The user's own messages, the likeliest to be rules first ({CAUTION}).\n"
_ERRORS = "\nErrors that came up in several sessions, and that no entry explains:\n"


def learn(store: Store, *, done: bool = False) -> dict[str, Any]:
    """Return one page of the user's short messages and of recurring errors, as `text`.

    With `done`, mark that page as gone through instead, so that it is not offered again.
    """
    store.require_everything("read history")
    if not store.setting("history"):
        raise MemloopError("history is off; `memloop config history on` turns it on")
    history = upkeep.current(store.folder)
    sayings, errors = _waiting(history)
    labels = _labels(list(history.names))
    error_lines = _fitting({e: _error_line(e, labels) for e in errors[:50]}, _FOR_ERRORS)
    # Saving an entry takes an error off the page, which must not change the messages on it.
    room = MOST_CHARS - _FOR_THE_ENDING - plain.units("".join(error_lines.values()))
    lines = _fitting({saying: _message_line(saying, labels) for saying in sayings}, room)
    left = len(sayings) - len(lines)
    if done:
        progress.note_done(history, [key for each in [*lines, *error_lines] for key in each.keys])
        text = f"Marked {plain.count(len(lines), 'message')} as gone through. {_what_is_left(left)}"
    else:
        error_lines = {e: line for e, line in error_lines.items() if not _is_explained(store, e)}
        text = _page(list(lines.values()), list(error_lines.values()), left)
    return {"text": text, "messages": len(lines), "errors": len(error_lines), "left": left}


def _waiting(history: History) -> tuple[list[Saying], list[Recurring]]:
    """Gather from every session but the one that is asking, which grows as it does so."""
    ids = [id for id in history.names if id != state.current_session_id()]
    sessions = list(filter(None, map(history.load, ids)))
    done = progress.done_keys(history)
    return likeliest_first(sessions, done), recurring_errors(sessions, done)


def _labels(ids: list[str]) -> dict[str, str]:
    """Give each session the shortest start of its id, from four characters, that no other has."""
    in_order = ["", *sorted(ids), ""]
    labels = {}
    for before, id, after in zip(in_order, in_order[1:], in_order[2:]):
        starts = (id[:length] for length in range(4, len(id)))
        labels[id] = next(
            (s for s in starts if not before.startswith(s) and not after.startswith(s)), id
        )
    return labels


def _fitting(lines: dict[Any, str], room: int) -> dict[Any, str]:
    kept = {}
    for item, line in lines.items():
        room -= plain.units(line)
        if room < 0:
            break
        kept[item] = line
    return kept


def _where(sessions: tuple[str, ...], labels: dict[str, str]) -> str:
    more = f" +{len(sessions) - _MOST_LABELS}" if len(sessions) > _MOST_LABELS else ""
    return " ".join(labels[id] for id in sessions[-_MOST_LABELS:]) + more


def _message_line(saying: Saying, labels: dict[str, str]) -> str:
    return f"[{_where(saying.sessions, labels)}] {saying.text}\n"


def _error_line(found: Recurring, labels: dict[str, str]) -> str:
    lines = [
        f"[{_where(found.sessions, labels)}] {plain.inline(found.error, 200)}",
        f"  {plain.inline(found.command, 100)}",
    ]
    if found.fix:
        lines.append(f"  Then: {plain.inline(found.fix, 300)}")
    return "\n".join(lines) + "\n"


def _page(messages: list[str], errors: list[str], left: int) -> str:
    if not messages and not errors:
        return "Nothing is left to learn from. `memloop history import` takes in older sessions."
    text = _MESSAGES + "".join(messages) if messages else ""
    text += _ERRORS + "".join(errors) if errors else ""
    advice = "Each label is a session, which `memloop history show LABEL` gives."
    ending = f"`memloop learn --done` marks this page as gone through. {_what_is_left(left)}"
    return f"{text}\n{advice} {ending}"


def _what_is_left(left: int) -> str:
    if not left:
        return "Nothing more is left."
    return (
        f"{plain.count(left, 'less likely message')} left, which `memloop learn` then goes on with."
    )


def _is_explained(store: Store, found: Recurring) -> bool:
    """Tell whether an entry has an error's message, with or without the exception's name."""
    noise = r"\S*[/\\]\S*|\d+|\w*(?:Error|Exception)\b|(?i:\b(?:error|fatal|failed)\b)"
    wanted = Subject(re.sub(noise, " ", found.error))
    matches = entries.ranked(store.index, found.error.replace('"', " "), _NOTES, 5).entries
    return any(wanted.covered_by(Subject(entry.text)) >= _SHARE_COVERED for entry in matches)
