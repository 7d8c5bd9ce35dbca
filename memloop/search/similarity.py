"""Measure how alike two texts are, by the words that say what each is about."""

from __future__ import annotations

from memloop.rules import triggers
from memloop.text import cites, dates, vocabulary, words

_MOST_CHARS = 2000
_FORMAT_WORDS = words.content_words("chose over reason use")  # every decision has these
_LEAST_COVERAGE = 0.3  # of the shorter text
_COVERAGE_OF_ONE_FACT = 0.5


class Subject:
    """What a text is about."""

    def __init__(self, text: str) -> None:
        text = dates.undated(triggers.split(text)[0][:_MOST_CHARS])
        for path in cites.paths(text):  # or else all the entries about one folder would be alike
            text = text.replace(path, path.rpartition("/")[2].rpartition(".")[0])
        self.stems = words.content_words(text) - _FORMAT_WORDS

    def covered_by(self, other: Subject) -> float:
        """Return the share of its words that the other has too."""
        return len(self.stems & other.stems) / max(len(self.stems), 1)

    def likeness(self, other: Subject) -> float:
        """Return the share of all their words that both have; 0 if chance would explain that."""
        shared, together = len(self.stems & other.stems), len(self.stems | other.stems)
        if max(self.covered_by(other), other.covered_by(self)) < _LEAST_COVERAGE:
            return 0
        return shared / together if shared >= min(2, together / 3) else 0

    def nearness(self, other: Subject) -> float:
        """Return the likeness if the two may be one fact, and not merely about one area; or 0."""
        telling = [word for word in self.stems & other.stems if not vocabulary.is_everyday(word)]
        covers = max(self.covered_by(other), other.covered_by(self)) >= _COVERAGE_OF_ONE_FACT
        is_enough = len(telling) > 1 or self.likeness(other) >= _COVERAGE_OF_ONE_FACT
        return self.likeness(other) if covers and is_enough else 0
