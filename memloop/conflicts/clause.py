"""Read one clause: which words are its subject, which are values, and which negate it."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from memloop.conflicts import lexicon
from memloop.conflicts.lexicon import NAME, PLACE, Claim, Value
from memloop.text.vocabulary import stem
from memloop.text.words import fold

_CYRILLIC_AND_LATER = "\u0400"
_OBJECT_PARTICLES = ("を", "를", "을")
_KOREAN_PARTICLES = ("를", "을", "은", "는", "이", "가")
_ARTICLES = ("the", "a", "an")
_MEASURES = ("duration", "bytes", "share")  # a number and its unit, so two words
_PRECEDES_A_VALUE = lexicon.ATTRIBUTES | lexicon.FILLER | lexicon.COPULAS | lexicon.PLACING
_PREPOSITIONS_OF_PLACE = lexicon.PREPOSITIONS - {"for", "when", "during"}


class _Cue(Enum):
    """How a clause leads up to a choice."""

    CHOOSING = auto()  # "use X"
    PLACING = auto()  # "stored in X"
    NAMING = auto()  # "the region is X"


class Choice(NamedTuple):
    """Where a clause names what was chosen. With no kind, those words are a description."""

    start: int
    end: int
    kind: str


class Clause:
    """The three lists run in step: each token as typed, folded, and stemmed."""

    def __init__(self, typed: list[str]) -> None:
        self.typed = typed
        self.words = [fold(token) for token in typed]
        self.stems = [stem(lexicon.IRREGULAR.get(word, word)) for word in self.words]
        self.is_foreign = any(map(_is_foreign, typed, self.words))

    def claim(self) -> Claim:
        negations = {at for at, word in enumerate(self.words) if word in lexicon.NEGATIONS}
        values, reversals, used = self._values_and_reversals(negations)
        content = {at: self._content(at) for at in range(len(self.words)) if at not in used}
        subject = set(content.values()) - {""}
        words = subject | {value.text for value in values.values()}

        if chosen := self._chosen(content, values):
            start, kind, named = chosen
            values[start] = _chosen_value(named, kind)
            subject -= set(named)
        return Claim(
            subject=frozenset(subject),
            values=frozenset(values.values()),
            words=frozenset(words),
            is_negated=(bool(negations) + reversals) % 2 == 1,
            says_not=bool(negations),
            sequence=tuple(word for word in self.stems if word not in _ARTICLES),
        )

    def phrase_end(self, start: int) -> int:
        """Return where the next preposition is, past the first word."""
        for at in range(start + 1, len(self.words)):
            word = self.words[at]
            if word in lexicon.PREPOSITIONS or (self.is_foreign and word in lexicon.FOREIGN):
                return at
        return len(self.words)

    def choice(self) -> Choice | None:
        if self.is_foreign:
            return self._foreign_choice()
        for at in range(len(self.words) - 1):
            if cue := self._cue(at):
                start = at + 1
                end = self.phrase_end(start)
                kind = self._kind_of_choice(cue, start, end)
                return Choice(start, len(self.words) if kind == PLACE else end, kind)
        return None

    def _values_and_reversals(self, negations: set[int]) -> tuple[dict[int, Value], int, set[int]]:
        """Return the values by position, the count of words like "disable", and places used."""
        values = {}
        reversals = 0
        used = set(negations)
        for at, word in enumerate(self.words):
            if at in used:
                continue
            if self.stems[at] in lexicon.REVERSALS or word.startswith(lexicon.FOREIGN_REVERSALS):
                reversals += 1
                used.add(at)
            elif value := self._number(at) or self._listed_value(at):
                values[at] = value
                used.add(at)
                if value.kind in _MEASURES:
                    used.add(at + 1)
        return values, reversals, used

    def _cue(self, at: int) -> _Cue | None:
        word = self.words[at]
        if self.words[at + 1] in lexicon.PREPOSITIONS or self.stems[at + 1] in lexicon.CHOOSING:
            return None
        if self.stems[at] in lexicon.CHOOSING:
            return _Cue.CHOOSING
        if word in _PREPOSITIONS_OF_PLACE and not lexicon.PLACING.isdisjoint(self.stems[:at]):
            return _Cue.PLACING
        if word in ("named", "called"):
            return _Cue.NAMING
        if word in lexicon.COPULAS and not self._is_participle(at + 1):
            return _Cue.NAMING
        return None

    def _is_participle(self, at: int) -> bool:
        """Tell whether a word is as in "is stored", and not a noun as in "is host one"."""
        if self.stems[at] not in lexicon.PLACING:
            return False
        return self.words[at].endswith("ed") or self.stems[at] not in lexicon.ATTRIBUTES

    def _chosen(
        self, content: dict[int, str], values: dict[int, Value]
    ) -> tuple[int, str, list[str]] | None:
        """Return where the thing that it chooses starts, its kind, and the words that name it."""
        choice = self.choice()
        if not choice or not choice.kind or any(at < choice.end for at in values):
            return None
        named = [content[at] for at in range(choice.start, choice.end) if content.get(at)]
        return (choice.start, choice.kind, named) if named else None

    def _kind_of_choice(self, cue: _Cue, start: int, end: int) -> str:
        content = [at for at in range(start, end) if self._content(at)]
        if any(self.stems[at] in lexicon.CHOICES for at in content):
            return NAME
        looks_like_name = not all(_is_plain_word(self.typed[at]) for at in content)
        if cue is _Cue.PLACING:
            return NAME if looks_like_name else PLACE
        is_name = self._names_one_thing(cue, content, start, end, looks_like_name)
        return NAME if is_name else ""

    def _names_one_thing(
        self, cue: _Cue, content: list[int], start: int, end: int, looks_like_name: bool
    ) -> bool:
        if cue is _Cue.NAMING:
            is_description = len(content) > 2  # of which a thing can have many
            is_of_attribute = not lexicon.ATTRIBUTES.isdisjoint(self.stems[:start])
            return not is_description and (looks_like_name or is_of_attribute)
        has_purpose = end < len(self.words)  # without one, a thing may use any number of others
        is_singular = len(content) == 1 and not self.words[content[0]].endswith("s")
        return has_purpose and (looks_like_name or is_singular)

    def _foreign_choice(self) -> Choice | None:
        """Find a choice with no grammar to go by: a known product, or a path at the end."""
        for at, word in enumerate(self.stems):
            is_subject = at == 0 and self._word_after(at) not in _OBJECT_PARTICLES
            is_closing_path = "/" in word and not self._word_after(at)
            if (word in lexicon.CHOICES and not is_subject) or is_closing_path:
                return Choice(at, at + 1, NAME)
        return None

    def _number(self, at: int) -> Value | None:
        word = self.words[at]
        number = lexicon.NUMBERS.get(word, word).removeprefix("v").replace(",", "")
        if not re.fullmatch(r"[0-9]{1,15}(?:[.:][0-9]+)*", number):
            return None
        unit = lexicon.UNITS.get(stem(self._word_after(at)))
        if unit and re.fullmatch(r"\d+(?:\.\d+)?", number):
            kind, size = unit
            return Value(kind, f"{float(number) * size:g}")
        if self._is_quantity(at, number):
            return Value("time" if ":" in number else "number", number)
        return None

    def _is_quantity(self, at: int, number: str) -> bool:
        """Tell whether a number is a value, as in "the port is 80" but not "worker 2"."""
        before = self.stems[at - 1] if at else ""
        after = self._word_after(at)
        if before in lexicon.LABELS or before == "第":
            return False
        if self.is_foreign or not number.isdigit() or before in _PRECEDES_A_VALUE:
            return True
        if after.endswith("s") and after not in lexicon.FILLER:  # "3 retries"
            return True
        return at > 1 and self._is_version_or_large(at, number)

    def _is_version_or_large(self, at: int, number: str) -> bool:
        after = self._word_after(at)
        is_large_and_last = int(number) > 12 and not after  # things are numbered from one
        is_version = self.typed[at - 1][0].isupper() and after not in lexicon.COPULAS  # "Node 20"
        return is_large_and_last or is_version

    def _listed_value(self, at: int) -> Value | None:
        word = self.stems[at]
        ends_phrase = at + 1 == len(self.words) or not self._content(at + 1)
        time = lexicon.TIMES.get(word)
        if time and (time.kind != "period" or ends_phrase):  # "the nightly build" names a thing
            return time
        if word in lexicon.OPPOSITE_VERBS:
            return lexicon.OPPOSITE_VERBS[word]
        opposite = lexicon.OPPOSITES.get(word)
        if opposite and (ends_phrase or self._is_predicate(at) or self._is_manner(at, opposite)):
            return opposite
        return None

    def _is_predicate(self, at: int) -> bool:
        return self.words[at].endswith("ly") or self.words[at - 1] in lexicon.COPULAS

    def _is_manner(self, at: int, value: Value) -> bool:
        """Tell whether a word is as in "use absolute paths", not "a check for absolute paths"."""
        if at == 0 or value.kind not in lexicon.MANNERS or self.words[:at] == ["the"]:
            return False
        return {"for", "of"}.isdisjoint(self.words[max(at - 2, 0) : at])

    def _content(self, at: int) -> str:
        """Return the word's stem, or nothing if it only holds the sentence together."""
        word, root = self.words[at], self.stems[at]
        is_verb_go = root == "go" and self.typed[at] != "Go"
        if root in lexicon.CHOICES and not is_verb_go:
            return root
        if root in lexicon.OPPOSITES:  # the same word, whether or not it stands as a value
            return lexicon.OPPOSITES[root].text
        if self._is_filler(word, root):
            return ""
        # With no stemmer for the language, the start of a word stands for it.
        if _is_hangul(word):
            return word[:2]
        if self.is_foreign and word.isalpha():
            return word.removeprefix("ge")[:5]
        return root

    def _is_filler(self, word: str, root: str) -> bool:
        if word in lexicon.FILLER or root in lexicon.FILLER or word in ("", ":", "="):
            return True
        if _is_hiragana(word) or word in _KOREAN_PARTICLES:
            return True
        is_foreign_filler = word in lexicon.FOREIGN or word.startswith(lexicon.FOREIGN_FILLER)
        return self.is_foreign and is_foreign_filler

    def _word_after(self, at: int) -> str:
        return self.words[at + 1] if at + 1 < len(self.words) else ""


def _chosen_value(named: list[str], kind: str) -> Value:
    for word in named:
        if word in lexicon.CHOICES:
            return lexicon.CHOICES[word]
    return Value(kind, " ".join(named))


def _is_foreign(token: str, word: str) -> bool:
    if word > _CYRILLIC_AND_LATER:
        return True
    return word in lexicon.FOREIGN and word not in lexicon.FILLER and not token.isupper()


def _is_plain_word(token: str) -> bool:
    return token.isalpha() and token.islower()


def _is_hiragana(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u309f"


def _is_hangul(word: str) -> bool:
    return "\uac00" <= word[0] <= "\ud7af"
