"""Find the errors that came up in several sessions, and that no entry explains."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from memloop.history import upkeep
from memloop.history.upkeep import index_of
from memloop.history.wording import CAUTION, SHORT_ID
from memloop.index.filter import EVERYTHING
from memloop.model.entry import CURRENT, Kind, Status
from memloop.records import Record, replace
from memloop.search import entries, sessions
from memloop.search.sessions import Failure
from memloop.search.similarity import Subject
from memloop.store.store import Store
from memloop.text import plain, words

_MOST = 5
_MOST_CHECKED = 50
_FEWEST_WORDS = 3  # with fewer, as in "1 failed", it says nothing of the cause
_SHARE_COVERED = 0.6
_SAYS_NO_CAUSE = r"expect\(received\)|\(pass\)|[✓✔]|exited with code|Command failed with exit code"
_NOTES = replace(
    EVERYTHING, statuses=(*CURRENT, Status.ARCHIVED), kinds=(Kind.NOTE, Kind.PINNED, Kind.TOPIC)
)
# What differs from one occurrence to the next: folders, hashes and numbers.
_VARIABLE = (
    r"(?<![\w.])(?:[A-Za-z]:)?(?:[/\\][\w.@-]+)+[/\\]|\b[0-9a-f]{7,}\b|\b\d+(?:\.\d+)*[a-z]{0,2}\b"
)


class Recurring(Record):
    command: str
    error: str
    sessions: int
    latest: Failure
    followed_by: list[str]


def recurring_errors(store: Store) -> list[Recurring]:
    """List the most frequent first."""
    if not store.uses_history:
        return []
    found = []
    with index_of(upkeep.current(store.folder)) as db:
        for gist, failures in _repeated(sessions.failures(db))[:_MOST_CHECKED]:
            if not _is_explained(store, gist):
                replies = ((f, sessions.replies_after(db, f)) for f in failures)
                latest, followed_by = next((r for r in replies if r[1]), (failures[0], []))
                command, _, error = latest.text.partition("\n")
                found.append(Recurring(command, error, len(failures), latest, followed_by))
            if len(found) == _MOST:
                break
    return found


def as_text(errors: Sequence[Recurring]) -> str:
    lines = [f"Errors that recurred and have no gotcha ({CAUTION}):"]
    for found in errors:
        latest = f"{found.latest.session[:SHORT_ID]} on {found.latest.ended[:10]}"
        lines.append(f"- {plain.inline(found.error, 300)}")
        lines.append(
            f"  In {found.sessions} sessions, such as {latest}: {plain.inline(found.command, 160)}"
        )
        lines += [f"  Then: {plain.inline(reply[:2000], 350)}" for reply in found.followed_by]
    return "\n".join(lines)


def _repeated(failures: list[Failure]) -> list[tuple[str, list[Failure]]]:
    """List the gist of each error, with its last occurrence in each session."""
    by_gist: dict[str, dict[str, Failure]] = defaultdict(dict)
    for failure in failures:
        gist = re.sub(_VARIABLE, " ", failure.text.partition("\n")[2])
        by_gist[gist].setdefault(failure.session, failure)
    repeated = [
        (gist, list(sessions.values()))
        for gist, sessions in by_gist.items()
        if len(sessions) > 1 and len(words.content_words(gist)) >= _FEWEST_WORDS
        if not re.search(_SAYS_NO_CAUSE, gist)
    ]
    return sorted(repeated, key=lambda pair: -len(pair[1]))


def _is_explained(store: Store, gist: str) -> bool:
    """Tell whether an entry has an error's message, with or without the exception's name."""
    message = re.sub(r"\w*(?:Error|Exception)\b|(?i:\b(?:error|fatal|failed)\b)", " ", gist)
    wanted = Subject(message) if Subject(message).stems else Subject(gist)
    found = entries.ranked(store.index, gist, _NOTES, 5).entries
    return any(wanted.covered_by(Subject(entry.text)) >= _SHARE_COVERED for entry in found)
