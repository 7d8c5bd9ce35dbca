"""Measure what texts have in common: two of them, or one and each of the entries."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from memloop.index import Filter, Index
from memloop.index.index import Selection, marks
from memloop.rules import triggers
from memloop.search.query import Query
from memloop.text import cites, dates, vocabulary, words
from memloop.text.vocabulary import stem

_MOST_WORDS = 120
_MOST_HAVING = 400  # a word in more entries than this is worth too little to count
_SHORTLIST = 40

# In a memory smaller than this, a word is rare only by accident, so it is taken to be this large.
_LEAST_SIZE = 300
_FLATTENING = 0.6  # of rarity: several fairly rare words say more than one unique word
_COMMON_WEIGHT = 0.5  # for a word of any talk or any build, and again for one that is in a path
_THAI_WEIGHT = 0.25  # for a pair of its letters, of which a word has about four
_REPEAT_WEIGHT = 0.5  # for a word that the entry has more than once
_PAIR_WEIGHT = 0.6
_CHANCE_PER_E_FOLD = 0.1
_MOST_CHARS = 2000
_FORMAT_WORDS = words.content_words("chose over reason use")  # every decision has these
_LEAST_COVERAGE = 0.3  # of the shorter text
_COVERAGE_OF_ONE_FACT = 0.5


def _rows_with_pair(index: Index, first: str, second: str, most: int) -> list[int]:
    """List the rows that have two words side by side, or with one word between them."""
    return _matching(index, f'NEAR("{first}" "{second}", 1)', most)


def _texts(index: Index, rows: Collection[int], only: Filter) -> dict[int, str]:
    """Return the texts of those rows that the filter allows."""
    wanted = Selection(only)
    select = f"""SELECT row, text FROM {wanted.view}
        WHERE row IN ({marks(len(rows))}) AND +({wanted.where})"""
    return dict(index.db.execute(select, (*rows, *wanted.values)))


def _matching(index: Index, expression: str, most: int) -> list[int]:
    select = "SELECT rowid FROM search WHERE search MATCH ? LIMIT ?"
    return [row for (row,) in index.db.execute(select, (expression, most))]


class Overlap:
    def __init__(self, text: str) -> None:
        query = Query(vocabulary.without_attached_grammar(text))
        grammar = vocabulary.grammar_among(query.in_order)
        telling = [word for word in query.terms if _is_telling(word) and word not in grammar]
        self._words = {stem(word): word for word in telling[:_MOST_WORDS]}
        self._pairs = {(stem(a), stem(b)): (a, b) for a, b in query.neighbours}
        self.word_count = len(self._words)
        outside_paths = words.content_words(" ".join(w for w in text.split() if "/" not in w))
        self._weights = {
            root: _weight(word) * (1 if root in outside_paths else _COMMON_WEIGHT)
            for root, word in self._words.items()
        }

    @property
    def words(self) -> list[str]:
        return list(self._words.values())

    def discount(self, share_of_prompts: Mapping[str, float], halving_share: float) -> None:
        """Weigh each word by how seldom the person's prompts use it."""
        for word, share in share_of_prompts.items():
            self._weights[stem(word)] /= 1 + share / halving_share

    def scores(self, index: Index, only: Filter) -> dict[int, float]:
        """Score the likeliest entries, by row."""
        (count,) = index.db.execute("SELECT count(*) FROM folded").fetchone()
        having = {
            root: set(_matching(index, f'"{word}"', _MOST_HAVING))
            for root, word in self._words.items()
        }
        worth = {root: self._weights[root] * _rarity(len(having[root]), count) for root in having}
        totals: dict[int, float] = defaultdict(float)
        for root in filter(worth.get, having):
            # A word counts a second time for an entry that has it under `applies when:`.
            applying = _matching(index, f'applies: "{self._words[root]}"', _MOST_HAVING)
            for row in [*having[root], *applying]:
                totals[row] += worth[root]
        shortlist = sorted(totals, key=lambda row: (-totals[row], -row))[:_SHORTLIST]
        texts = _texts(index, shortlist, only)
        for row, bonus in self._bonuses_for_pairs(index, having, set(texts), count):
            totals[row] += bonus
        for row, text in texts.items():
            statement, _ = triggers.split(text)
            repeated = _repeated(statement, [root for root in having if row in having[root]])
            totals[row] += _REPEAT_WEIGHT * sum(worth[root] for root in repeated)
        return {row: totals[row] - by_chance(count) for row in texts}

    def _bonuses_for_pairs(
        self, index: Index, having: dict[str, set[int]], shortlist: set[int], count: int
    ) -> Iterator[tuple[int, float]]:
        """Yield each row that has two of the words side by side, with what that is worth."""
        for (first, second), pair in self._pairs.items():
            with_both = shortlist & having.get(first, set()) & having.get(second, set())
            if with_both:
                rows = _rows_with_pair(index, *pair, _MOST_HAVING)
                weight = _PAIR_WEIGHT * max(self._weights[first], self._weights[second])
                for row in with_both.intersection(rows):
                    yield row, weight * _rarity(len(rows), count)


def by_chance(count: int) -> float:
    """Return how much higher the best of so many entries scores, for no reason."""
    return _CHANCE_PER_E_FOLD * math.log(max(count / _LEAST_SIZE, 1))


def _rarity(having: int, count: int) -> float:
    if not 0 < having < _MOST_HAVING:
        return 0
    size = count + _LEAST_SIZE
    share_without_it = 1 - (having - 1) / count
    return math.pow(math.log(size / having) / math.log(size), _FLATTENING) * share_without_it


def _repeated(text: str, stems: list[str]) -> list[str]:
    counts = Counter(map(stem, words.tokens(text[:2000])))
    return [each for each in stems if counts[each] > 1]


def _is_telling(word: str) -> bool:
    is_small_number = word.isdigit() and len(word) < 3
    return word not in vocabulary.STOP_WORDS and len(word) > 1 and not is_small_number


def _weight(word: str) -> float:
    if "\u0e00" <= word[0] <= "\u0e7f":
        return _THAI_WEIGHT
    is_common = word in vocabulary.BOILERPLATE or vocabulary.is_everyday(word)
    return _COMMON_WEIGHT if is_common else 1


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
