"""Group the person's messages that say the same, and rank the groups as likely rules."""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from memloop.model.past import PastSession, Said
from memloop.records import Record
from memloop.text import plain, prompts, sayings, vocabulary, words
from memloop.text.sayings import Saying
from memloop.text.stemming import stem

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
