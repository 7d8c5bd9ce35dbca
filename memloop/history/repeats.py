"""Rank the person's own short messages by how likely each is to be something they say again."""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from memloop.model.past import PastSession, Said
from memloop.records import Record
from memloop.text import plain, prompts, vocabulary, words
from memloop.text.speakers import ANSWER, Speaker, heard, is_steering, without_pastes
from memloop.text.stemming import stem

_LONGEST = 260  # characters; of a longer message, only the sentences that correct or rule count
_CORRECTS = (
    r"(?i)^(?:no|nope|wait|stop|again|wrong)\b|\b(?:not|never|always|instead|rather|again)\b"
    r"|n['’]?t\b(?<!ant)(?<!ent)(?<!int)(?<!unt)(?<!ont)|\bdont\b|\bwhy (?:are|did|do|is|would)\b"
    r"|\b(?:should|make sure|remember|no need|forgot|prefer|told you)\b"
)
_ASKS_TO_KEEP = (
    r"(?i)\b(?:(?:agents|claude|gemini)\.md|from now on|going forward|in (?:the )?future)"
)
# What a phrase is worth, by how many messages have shown it. Two show a habit.
_WORTH_AFTER = (1, 1, 0.3, 0.1)
_SHORTEST = 60  # characters; a shorter message is not preferred any further

Phrase = tuple[str, ...]


class Saying(Record):
    """A message, with every time that it was sent in the same words."""

    text: str
    sessions: tuple[str, ...]
    keys: tuple[str, ...]  # of the passages


def likeliest_first(sessions: Iterable[PastSession], done: set[str]) -> list[Saying]:
    """Rank the messages whose keys are not done. Those that are still count as earlier sayings."""
    sayings = _sayings(sessions)
    phrases = {saying: _phrases(saying.text) for saying in sayings}
    strength = _strength_of_phrases(phrases)
    waiting = [saying for saying in sayings if not done.issuperset(saying.keys)]
    cues = {saying: _cues(saying.text) for saying in waiting}
    shown: Counter[Phrase] = Counter()

    def worth(saying: Saying) -> float:
        fresh = (strength[p] * _WORTH_AFTER[min(shown[p], 3)] for p in phrases[saying])
        return (cues[saying] + max(fresh, default=0)) / max(len(saying.text), _SHORTEST)

    # A message's worth only falls as others are chosen, so it is measured again when it is next.
    queue = [(-worth(saying), -at) for at, saying in enumerate(waiting)]
    heapq.heapify(queue)
    ranked = []
    while queue:
        old_worth, at = heapq.heappop(queue)
        saying = waiting[-at]
        if worth(saying) < -old_worth:
            heapq.heappush(queue, (-worth(saying), at))
        else:
            shown.update(phrases[saying])
            ranked.append(saying)
    return ranked


def _sayings(sessions: Iterable[PastSession]) -> list[Saying]:
    found: dict[str, Saying] = {}
    for session in sessions:
        for passage in session.passages:
            text = _telling_part(passage.text) if passage.kind is Said.PROMPT else ""
            if text and not session.is_scripted:
                old = found.get(plain.as_said(text), Saying(text, (), ()))
                ids = tuple(dict.fromkeys([*old.sessions, session.id]))
                found[plain.as_said(text)] = Saying(old.text, ids, (*old.keys, passage.key))
    return list(found.values())


def _telling_part(prompt: str) -> str:
    prompt = without_pastes(prompt, "")
    message = heard(prompt.partition("”: ")[2] if prompt.startswith(ANSWER) else prompt)
    if message.speaker is not Speaker.PERSON or is_steering(message.text):
        return ""
    if len(message.text) <= _LONGEST:
        return plain.inline(message.text, _LONGEST)
    typed = prompts.typed_sentences(prompts.typed_part(message.text))
    telling = [text for text in typed if prompts.is_rule(text) or re.search(_ASKS_TO_KEEP, text)]
    opening = [text for text in typed[:1] if re.search(_CORRECTS, text)]
    return plain.inline(" … ".join(dict.fromkeys(opening + telling)), _LONGEST)


def _phrases(text: str) -> set[Phrase]:
    """Return a message's uncommon words, and each two words that stand near each other."""
    tokens = [word for word in words.tokens(text) if word not in vocabulary.STOP_WORDS]
    tokens = [word for word in tokens if len(word) > 1 and not word.isdigit()]
    found: set[Phrase] = set()
    for at, word in enumerate(tokens):
        if not vocabulary.is_everyday(word):
            found.add((stem(word),))
            near = tokens[max(at - 2, 0) : at + 3]
            found.update(tuple(sorted({stem(word), stem(other)})) for other in near)
    return found


def _strength_of_phrases(
    phrases: dict[Saying, set[Phrase]],
) -> dict[Phrase, float]:
    """Rate each pair of words by how many sessions have it, and how seldom they come apart."""
    sessions: dict[Phrase, set[str]] = defaultdict(set)
    for saying, its_phrases in phrases.items():
        for phrase in its_phrases:
            sessions[phrase].update(saying.sessions)
    strength: dict[Phrase, float] = defaultdict(float)
    for phrase, having in sessions.items():
        if len(phrase) == 2 and len(having) > 1:
            with_rarer_word = min(len(sessions[(w,)]) for w in phrase if (w,) in sessions)
            strength[phrase] = math.log2(len(having)) * math.sqrt(len(having) / with_rarer_word)
    return strength


def _cues(text: str) -> float:
    """Rate a message's wording: it corrects the model, sets a rule, or asks for one to be kept."""
    corrects = re.search(_CORRECTS, text) is not None
    asks_to_keep = re.search(_ASKS_TO_KEEP, text) is not None
    return 0.3 + 0.5 * corrects + 0.5 * prompts.is_rule(text) + 3 * asks_to_keep
