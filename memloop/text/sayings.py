"""Split what a person typed into sayings, and tell when two of them are the same one."""

import re

from memloop.base import Record
from memloop.text import plain, prompts, speakers, vocabulary, words
from memloop.text.speakers import Speaker

LONGEST = 260  # characters; a longer message is compared only by its parts
_MOST_PARTS = 12
_FEWEST_SHARED = 2
# The share of all their stems that both must have. A prompt has many parts, so those meet by chance
# more often. Both were chosen on the earlier sessions of `benchmarks.cue`.
_LIKENESS_OF_WHOLES = 0.33
_LIKENESS_OF_PARTS = 0.66
_CLAUSE_END = r"[,;:]\s+|\s+(?:[-—–]+|and|then|but)\s+"
_NOT_WORDS = r"https?://\S+|\[(?:REDACTED|Image|pasted)[^\]]*\]|\b\d+\b"
_COMMON = speakers.STEERING | vocabulary.EVERYDAY
_OWN_COMMANDS = ("/memloop:", "/save", "/recall", "/compress")


class Saying(Record):
    text: str  # the whole message if it is short, since a clause alone may mislead
    stems: frozenset[str]
    is_whole: bool = True
    is_in_long: bool = False  # a message that is longer than `LONGEST`


def own_words(prompt: str) -> str:
    """Return a message, or a slash command's arguments, without what was pasted or only picked."""
    message = speakers.heard(prompt)
    text = message.text if message.speaker is Speaker.PERSON else ""
    if message.speaker is Speaker.COMMAND and not message.text.startswith(("!", *_OWN_COMMANDS)):
        text = "".join(message.text.split(maxsplit=1)[1:])
    is_empty = text.startswith(speakers.ANSWER) or speakers.is_steering(text)
    return "" if is_empty else speakers.without_pastes(text, "\n\n")


def sentences(text: str) -> list[str]:
    """List those that were typed. A long paragraph after the first is usually someone else's."""
    first, *later = re.split(r"\n\s*\n", prompts.typed_part(text).strip())
    kept = [first, *(paragraph if len(paragraph) <= LONGEST else ">" for paragraph in later)]
    return prompts.typed_sentences("\n\n".join(kept))


def in_prompt(prompt: str) -> list[Saying]:
    """List a short message as a whole, and each sentence and clause of any message."""
    text = own_words(prompt)
    typed = [each for each in sentences(text) if len(each) <= LONGEST] if text else []
    whole = " ".join(typed) if len(text) <= LONGEST else ""
    found = [of(whole)]
    for sentence in dict.fromkeys(typed[: _MOST_PARTS // 2] + typed[-_MOST_PARTS // 2 :]):
        for part in dict.fromkeys([sentence, *re.split(_CLAUSE_END, sentence)]):
            found.append(
                Saying(plain.one_line(whole or sentence), of(part).stems, False, not whole)
            )
    distinct = {saying.stems: saying for saying in reversed(found)}.values()
    return [saying for saying in distinct if _is_telling(saying.stems)][-2 * _MOST_PARTS :]


def of(text: str) -> Saying:
    bare = re.sub(r"(?i)\bpull requests?\b|\bprs\b", "pr", re.sub(_NOT_WORDS, " ", text))
    return Saying(plain.one_line(text), frozenset(words.content_words(bare)))


def likeness(ours: Saying, theirs: Saying) -> float:
    """Rate two sayings from 0 to 1. It is 0 unless they are the same one, in other words."""
    shared = ours.stems & theirs.stems
    share = len(shared) / (len(ours.stems | theirs.stems) or 1)
    least = _LIKENESS_OF_WHOLES if ours.is_whole and theirs.is_whole else _LIKENESS_OF_PARTS
    if (ours.is_in_long or theirs.is_in_long) and len(shared) == _FEWEST_SHARED:
        least = 1
    return share if share >= least and _is_telling(shared) else 0


def _is_telling(stems: frozenset[str]) -> bool:
    """Tell whether words say more than "commit and push" or "take another look" do."""
    says_little = (each in vocabulary.stems_of(_COMMON, each[:1]) for each in stems)
    return len(stems) >= _FEWEST_SHARED and not all(says_little)
