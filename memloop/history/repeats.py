"""Find what recurs in past sessions: the person's sayings, and errors."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from memloop.base import Record
from memloop.model import PastSession, Said
from memloop.text import failures, plain, prompts, sayings, vocabulary, words
from memloop.text.sayings import Saying
from memloop.text.vocabulary import stem

_LONGEST_WHOLE = 600  # characters
_CORRECTS = (
    r"(?i)^(?:no|nope|wait|stop|again|wrong)\b|\b(?:not|never|always|instead|rather|again)\b"
    r"|n['’]?t\b(?<!ant)(?<!ent)(?<!int)(?<!unt)(?<!ont)|\bdont\b|\bwhy (?:are|did|do|is|would)\b"
    r"|\b(?:should|make sure|remember|no need|forgot|prefer|told you)\b"
)
_ASKS_TO_KEEP = (
    r"(?i)\b(?:(?:agents|claude|gemini)\.md|from now on|going forward|in (?:the )?future)"
)
_LIMITS = r"(?i)\b(?:just|only|exception|this (?:one|time|once)|for now|today|temporar\w+|until)\b"
_MOST_COMPARED = 200  # of the groups that have a stem
_SHORTEST = 60  # characters; a shorter message is not preferred any further
# What a phrase is worth, by how many messages have shown it. Two show a habit.
_WORTH_AFTER = (1, 1, 0.3, 0.1)
_MOST_WORDINGS = 3  # of a group

Phrase = tuple[str, ...]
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


class Message(Record):
    key: str  # of its passage
    session: str
    day: str
    text: str
    after: str  # what the agent had just said or done
    sayings: tuple[Saying, ...]

    @property
    def corrects(self) -> bool:
        return re.search(_CORRECTS, self.text) is not None

    @cached_property
    def wording(self) -> float:
        """Rate its words: it corrects the model, sets a rule, or asks for one to be kept."""
        asks_to_keep = re.search(_ASKS_TO_KEEP, self.text) is not None
        return 0.3 + 0.5 * self.corrects + 0.5 * prompts.is_rule(self.text) + 3 * asks_to_keep


Group = list[Message]  # the oldest first


def likeliest_first(
    sessions: Iterable[PastSession], done: set[str]
) -> Iterator[tuple[Message, Group]]:
    """Rank the messages that are not done, each with its group. Those done still count in that."""
    messages = {each.key: each for session in sessions for each in _messages(session)}
    groups = _grouped(sorted(messages.values(), key=lambda message: message.day))
    group_of = {message.key: group for group in groups for message in group}
    phrases = {key: {(group_of[key][0].key, "")} | _phrases(m.text) for key, m in messages.items()}
    strength = _strength_of_phrases(messages, phrases)
    shown: Counter[Phrase] = Counter()

    def worth(message: Message) -> float:
        fresh = (strength[p] * _WORTH_AFTER[min(shown[p], 3)] for p in phrases[message.key])
        return (message.wording + max(fresh)) / max(len(message.text), _SHORTEST)

    latest = {plain.as_said(each.text): each for group in groups for each in group}
    waiting = [message for message in latest.values() if message.key not in done]
    # A message's worth only falls as others are chosen, so it is measured again when it is next.
    queue = sorted((-worth(message), -at) for at, message in enumerate(waiting))
    while queue:
        old_worth, at = heapq.heappop(queue)
        message = waiting[-at]
        group = group_of[message.key]
        if worth(message) < -old_worth:
            heapq.heappush(queue, (-worth(message), at))
        elif shown[group[0].key, ""] < _MOST_WORDINGS:
            shown.update(phrases[message.key])
            yield message, group


def _phrases(text: str) -> set[Phrase]:
    """Return a message's uncommon words, and each two words that stand near each other."""
    tokens = [word for word in words.tokens(text) if word not in vocabulary.STOP_WORDS]
    tokens = [word for word in tokens if len(word) > 1 and not word.isdigit()]
    found: set[Phrase] = set()
    for at, word in enumerate(tokens):
        if not vocabulary.is_everyday(word):
            near = tokens[max(at - 2, 0) : at + 3]
            found.update(tuple(sorted({stem(word), stem(other)})) for other in near)
    return found


def _strength_of_phrases(
    messages: dict[str, Message], phrases: dict[str, set[Phrase]]
) -> dict[Phrase, float]:
    """Rate each pair of words by how many sessions have it, and how seldom they come apart.

    A group counts as a pair that never comes apart.
    """
    sessions: dict[Phrase, set[str]] = defaultdict(set)
    for key, its_phrases in phrases.items():
        for phrase in its_phrases:
            sessions[phrase].add(messages[key].session)
    strength: dict[Phrase, float] = defaultdict(float)
    for phrase, having in sessions.items():
        if len(phrase) == 2:
            alone = (len(sessions[(word,)]) for word in phrase if (word,) in sessions)
            together = len(having) / min(alone, default=len(having))
            strength[phrase] = math.log2(len(having)) * math.sqrt(together)
    return strength


def _grouped(messages: list[Message]) -> list[Group]:
    """Put each with the group whose first message it is most like, so that no chain drifts off."""
    groups: list[Group] = []
    by_stem: dict[str, list[int]] = defaultdict(list)
    by_words: dict[str, int] = {}
    for message in messages:
        stems = {word for saying in message.sayings for word in saying.stems}
        shared = Counter(at for word in stems for at in by_stem[word][-_MOST_COMPARED:])
        near = sorted(at for at in shared if shared[at] > 1)
        likeness = {at: _likeness(message, groups[at][0]) for at in near}
        at = max(filter(likeness.get, near), key=likeness.__getitem__, default=len(groups))
        at = by_words.setdefault(plain.as_said(message.text), at)
        if at == len(groups):
            groups.append([])
            for word in stems:
                by_stem[word].append(at)
        groups[at].append(message)
    return groups


def _likeness(one: Message, other: Message) -> float:
    return max((sayings.likeness(a, b) for a in one.sayings for b in other.sayings), default=0)


def _messages(session: PastSession) -> Iterator[Message]:
    after = ""
    for passage in () if session.is_scripted else session.passages:
        if passage.kind is not Said.PROMPT:
            after = passage.text
            continue
        if text := _shown(sayings.own_words(passage.text)):
            said = tuple(sayings.in_prompt(passage.text))
            yield Message(passage.key, session.id, passage.time[:10], text, after, said)
        after = ""


def _shown(text: str) -> str:
    """Give a message whole. Of a long one, give its ends, its rules, and what may limit those."""
    if len(text) <= _LONGEST_WHOLE:
        return plain.inline(text, _LONGEST_WHOLE)
    typed = sayings.sentences(text)
    rules = [at for at, s in enumerate(typed) if prompts.is_rule(s) or re.search(_ASKS_TO_KEEP, s)]
    kept = {0, len(typed) - 2, len(typed) - 1, *rules, *(at - 1 for at in rules)}
    parts = [s for at, s in enumerate(typed) if at in kept or re.search(_LIMITS, s)]
    shown = plain.inline(" … ".join(parts), 2 * _LONGEST_WHOLE)
    return "" if len(shown) >= 2 * _LONGEST_WHOLE - 1 else shown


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
