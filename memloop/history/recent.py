"""Choose among the latest sessions, from their files alone: a hook cannot wait for an index."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from memloop.history.records import History
from memloop.model.past import PastSession, Said
from memloop.text import dates, words

_HAND_OFF_DAYS = 14
_MOST_CONSIDERED = 100

# Below these, a session that changed nothing was a greeting or a passing question.
_WORDS_ASKED = 6
_CHARS_SAID = 80
_CHARS_ANSWERED = 600
_WORDS_IN_A_GREETING = 2


def last_session(history: History, but: str) -> PastSession | None:
    """The latest of substance, on this branch if there is one; failing that, a slight one."""
    candidates = _latest(history, _HAND_OFF_DAYS, {but})
    candidates.sort(key=lambda session: session.branch != history.folder.branch)
    slight = None
    for session in _whole(history, candidates):
        if has_substance(session):
            return session
        if not slight and _words_asked(session) > _WORDS_IN_A_GREETING:
            slight = session
    return slight


def unsaved(history: History, days: int, but: Collection[str]) -> Iterator[PastSession]:
    candidates = [session for session in _latest(history, days, but) if not session.saved]
    return filter(has_substance, _whole(history, candidates))


def has_substance(session: PastSession) -> bool:
    if session.files or session.saved or session.texts(Said.COMMIT) or session.texts(Said.PLAN):
        return True
    asked = _words_asked(session)
    answered = sum(map(len, session.texts(Said.REPLY)))
    if asked >= _WORDS_ASKED:
        return answered + sum(map(len, session.texts(Said.PROMPT))) >= _CHARS_SAID
    return asked > _WORDS_IN_A_GREETING and answered >= _CHARS_ANSWERED


def _words_asked(session: PastSession) -> int:
    """Looking something up with a slash command is not work of its own."""
    typed = [text[:200] for text in session.texts(Said.PROMPT) if not text.startswith(("/", "!"))]
    return len(words.tokens(" ".join(typed[:10])))


def _latest(history: History, days: int, but: Collection[str]) -> list[PastSession]:
    """Without their passages; newest first."""
    ids = sorted(history.ended_since(dates.days_from_now(-days)), key=history.names.__getitem__)
    found = (history.front_matter(id) for id in _cut_at_a_day(history, ids) if id not in but)
    return sorted(filter(None, found), key=lambda session: session.ended, reverse=True)


def _cut_at_a_day(history: History, ids: list[str]) -> list[str]:
    """The last hundred or so. Names do not order one day's sessions, so a day is kept whole."""
    if len(ids) <= _MOST_CONSIDERED:
        return ids
    return history.ended_since(history.names[ids[-_MOST_CONSIDERED]][:10])


def _whole(history: History, sessions: list[PastSession]) -> Iterator[PastSession]:
    return filter(None, (history.load(session.id) for session in sessions))
