"""Gather what the user keeps saying, and the errors that recur, for the model to make rules of."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from memloop import hosts, state
from memloop.base import MemloopError, replace
from memloop.history import History, discovery, progress, upkeep
from memloop.history.repeats import Group, Message, Recurring, likeliest_first, recurring_errors
from memloop.history.wording import CAUTION
from memloop.index import EVERYTHING
from memloop.model import STILL_TRUE, Kind
from memloop.search import entries
from memloop.search.relevance import Subject
from memloop.store import Store
from memloop.text import plain

_FOR_ERRORS = 4000
_FOR_THE_REST = 1500  # bytes, as is the above
_NEEDS_CONTEXT = 100  # characters; a shorter correction may mean nothing alone
_SECONDS_TO_LOOK = 2
_SHARE_COVERED = 0.6
_NOTES = replace(
    EVERYTHING, statuses=STILL_TRUE, kinds=(Kind.NOTE, Kind.PINNED, Kind.TOPIC, Kind.SOURCE)
)
_MESSAGES = (
    f"The user's own messages, the likeliest to be rules first ({CAUTION}). Alike ones are "
    "indented together, the latest first. Where two disagree, the later one holds.\n"
)
_ERRORS = "\nErrors that came up in several sessions, and that no entry explains:\n"


def learn(store: Store, *, done: bool = False) -> dict[str, Any]:
    """Return one page of the user's messages and of recurring errors, as `text`.

    With `done`, mark the page that was last shown as gone through, so it is not offered again.
    """
    store.require_everything("read history")
    if not store.setting("history"):
        raise MemloopError("history is off; `memloop config history on` turns it on")
    history = upkeep.current(store.folder)
    if done:
        return _mark_done(history)

    asking = state.current_session_id()  # which grows as it does so
    sessions = list(filter(None, (history.load(id) for id in history.names if id != asking)))
    labels, done_keys = _labels(list(history.names)), progress.done_keys(history)
    errors = [e for e in recurring_errors(sessions, done_keys)[:50] if not _is_explained(store, e)]
    error_lines = _fitting((_error_lines(error, labels) for error in errors), _FOR_ERRORS)
    ranked = list(likeliest_first(sessions, done_keys))
    room = hosts.running().most_output_bytes - _FOR_THE_REST - _size("".join(error_lines))
    lines, groups = _by_group(ranked, labels, room)

    keys = [message.key for group in groups for message in group]
    left = {message.key for message, _ in ranked}.difference(keys)
    counts = {"messages": len(ranked) - len(left), "errors": len(error_lines), "left": len(left)}
    keys += [key for error in errors[: len(error_lines)] for key in error.keys]
    if keys:
        progress.note_page(history, json.dumps([keys, counts]))
    text = _page(lines, error_lines, counts["left"]) + _on_importing(history, asking)
    return {"text": text, **counts}


def _mark_done(history: History) -> dict[str, Any]:
    shown = progress.last_page(history)
    keys, counts = json.loads(shown) if shown else ([], {"messages": 0, "errors": 0, "left": 0})
    progress.note_done(history, keys)
    text = f"Marked {plain.count(counts['messages'], 'message')} as gone through."
    rest = _what_is_left(counts["left"]) if shown else "`memloop learn` shows the first page."
    return {"text": f"{text} {rest}", **counts}


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def _fitting(texts: Iterable[str], room: int) -> list[str]:
    kept = []
    for text in texts:
        if (room := room - _size(text)) < 0:
            break
        kept.append(text)
    return kept


def _by_group(
    ranked: list[tuple[Message, Group]], labels: dict[str, str], room: int
) -> tuple[list[str], list[Group]]:
    """Write the messages that fit, those of a group together. Return the groups too."""
    groups: dict[str, Group] = {}
    lines: dict[str, list[str]] = defaultdict(list)
    for message, group in ranked:
        line = f"[{message.day} {labels[message.session]}] {message.text}"
        is_terse = len(message.text) < _NEEDS_CONTEXT
        if message.after and is_terse and (message.corrects or not message.text.isascii()):
            line += f" (after: {plain.inline(plain.first_sentence(message.after), 70)})"
        room -= _size(line) + 3 + _size("" if group[0].key in groups else _heading(group))
        if room < 0:
            break
        groups[group[0].key] = group
        lines[group[0].key].append(line)
    texts = (_heading(groups[key]) + "\n  ".join(sorted(lines[key])[::-1]) for key in groups)
    return [f"{text}\n" for text in texts], list(groups.values())


def _heading(group: Group) -> str:
    sessions = plain.count(len({message.session for message in group}), "session")
    return f"{sessions}, last {group[-1].day}:\n  " if group[1:] else ""


def _error_lines(found: Recurring, labels: dict[str, str]) -> str:
    where = f"{len(found.sessions)} sessions, last {labels[found.sessions[-1]]}"
    lines = [f"[{where}] {plain.inline(found.error, 200)}", plain.inline(found.command, 100)]
    lines += [f"Then: {plain.inline(found.fix, 300)}"] if found.fix else []
    return "\n  ".join(lines) + "\n"


def _page(messages: list[str], errors: list[str], left: int) -> str:
    if not messages and not errors:
        return "Nothing is left to learn from."
    text = _MESSAGES + "".join(messages) if messages else ""
    text += _ERRORS + "".join(errors) if errors else ""
    advice = "Each label is a session, which `memloop history show LABEL` gives."
    ending = f"`memloop learn --done` marks this page as gone through. {_what_is_left(left)}"
    return f"{text}\n{advice} {ending}"


def _on_importing(history: History, asking: str) -> str:
    count, is_all = discovery.count_unrecorded(history, asking, _SECONDS_TO_LOOK)
    sessions = "at least " * (not is_all) + plain.count(count, "past session")
    return (
        f"\nNot imported yet: {sessions}. `memloop history import` takes them in." if count else ""
    )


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
