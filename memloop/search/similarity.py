"""Measure how alike two texts are, by the words that say what each is about."""

from __future__ import annotations

from memloop.rules import triggers
from memloop.text import cites, dates, words

_MOST_CHARS = 2000
_FORMAT_WORDS = words.content_words("chose over reason use")  # every decision has these
_LEAST_COVERAGE = 0.3  # of the shorter text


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
