"""Find the errors that came up in several sessions, each with what the model said of its fix."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from memloop.model.past import PastSession, Said
from memloop.records import Record
from memloop.text import failures, words

_FEWEST_WORDS = 3  # with fewer, as in "1 failed", it says nothing of the cause
_MOST_REPLIES = 4  # after a failure, that may be about it
# A linter's rule, as golangci-lint, ESLint, Biome and mypy name it, or a compiler's error code.
_RULE = (
    r":\d+(?::\d+)?:? .*[( \[]((?<=[(\[])[a-z][\w-]{3,30})[)\]]$|\b(lint/\w+/\w+)"
    r"|\d+:\d+ +error .* {2}([\w@/-]+)$|\b((?:TS|CS|E|F|B|SC)\d{3,4})\b(?=[]:] ?\S| [A-Z\[`])"
)
# What differs from one occurrence to the next: folders, hashes and numbers.
_VARIABLE = (
    r"(?<![\w.])(?:[A-Za-z]:)?(?:[/\\][\w.@-]+)+[/\\]|\b[0-9a-f]{7,}\b|\b\d+(?:\.\d+)*[a-z]{0,2}\b"
    r"|^[\w@/.:-]{1,60}(?: [\w:-]{1,20})?: (?=error)| from '[^']*'?"
)
# A slip in a command line, a merge conflict or a failing assertion teaches nothing for next time.
_TEACHES_NOTHING = r"""(?xi)
    ^(?: ls | cd | cat | head | tail | sed | grep | rg | find | rm | cp | mv | wc | sleep ):[ ]
    | ^\(eval\) | syntax[ ]error[ ]near | unexpected[ ]EOF | no[ ]matches[ ]found | ^usage:
    | (?: unknown | invalid | unrecognized | illegal )[ ](?: option | flag | argument )
    | pathspec | conflict | could[ ]not[ ]apply | unmerged | nothing[ ]to[ ]commit
    | ^(?:---[ ])?FAIL | \(fail\) | AssertionError | :$
"""
_TELLS_OF_A_FIX = r"(?i)\b(?:fixed|(?:re)?solved|because|caused by|(?:fix|cause) (?:is|was))\b"
_ONLY_INTENDS = (
    r"(?i)\b(?:let me|let's|i'll|i will|i need to|going to|maybe|might|probably)\b|[:?]$"
)


class Recurring(Record):
    error: str
    command: str
    sessions: tuple[str, ...]
    fix: str  # empty if no reply told of one
    keys: tuple[str, ...]  # of the passages


class _Occurrence(Record):
    session: str
    key: str
    command: str
    error: str
    replies: tuple[str, ...]


def recurring_errors(sessions: Iterable[PastSession], done: set[str]) -> list[Recurring]:
    """List the errors that have an occurrence whose key is not done, the most frequent first."""
    by_kind: dict[str, list[_Occurrence]] = defaultdict(list)
    for session in sessions:
        for occurrence in _occurrences(session):
            by_kind[kind_of(occurrence.error)].append(occurrence)
    found = [_summed_up(occurrences) for kind, occurrences in by_kind.items() if kind]
    waiting = [each for each in found if len(each.sessions) > 1 and not done.issuperset(each.keys)]
    return sorted(waiting, key=lambda each: -len(each.sessions))


def kind_of(error: str) -> str:
    """Name what an error is, whatever file and line it is in; empty if it teaches nothing."""
    if re.search(_TEACHES_NOTHING, error) or failures.says_no_cause(error):
        return ""
    if rule := re.search(_RULE, error):
        return next(filter(None, rule.groups()))
    gist = words.content_words(re.sub(_VARIABLE, " ", error))
    return " ".join(sorted(gist)) if len(gist) >= _FEWEST_WORDS else ""


def _occurrences(session: PastSession) -> Iterator[_Occurrence]:
    for at, passage in enumerate(session.passages):
        if passage.kind is Said.FAILURE:
            command, _, error = passage.text.partition("\n")
            yield _Occurrence(session.id, passage.key, command, error, _replies_after(session, at))


def _replies_after(session: PastSession, at: int) -> tuple[str, ...]:
    replies = []
    for passage in session.passages[at + 1 : at + 20]:
        if passage.kind is Said.PROMPT:
            break
        if passage.kind is Said.REPLY:
            replies.append(passage.text)
    return tuple(replies[:_MOST_REPLIES])


def _summed_up(occurrences: list[_Occurrence]) -> Recurring:
    last_of_each = {each.session: each for each in occurrences}  # what came before it did not help
    fixes = [fix for each in last_of_each.values() for fix in _fixes(each)]
    return Recurring(
        error=occurrences[-1].error,
        command=occurrences[-1].command,
        sessions=tuple(last_of_each),
        fix=fixes[-1] if fixes else "",
        keys=tuple(each.key for each in occurrences),
    )


def _fixes(occurrence: _Occurrence) -> Iterator[str]:
    """Yield each sentence after an error that is about it, and states its cause or its cure."""
    about = words.content_words(re.sub(_VARIABLE, " ", occurrence.error))
    for reply in occurrence.replies:
        for sentence in re.split(r"(?<=[.!?])\s+|\n", reply[:2000]):
            states = re.search(_TELLS_OF_A_FIX, sentence) and not re.search(_ONLY_INTENDS, sentence)
            if states and len(about & words.content_words(sentence)) > 1:
                yield sentence
