"""Score entries by the rare words and phrases that they share with a prompt or a failure.

A word that no other entry has is worth about 1, whatever the size of the memory.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection

from memloop.index.filter import Filter, Query, marks
from memloop.index.index import Index
from memloop.text import vocabulary, words

_MOST_WORDS = 120
_MOST_HAVING = 400  # a word in more entries than this is worth too little to count
_SHORTLIST = 40

# In a memory smaller than this, a word is rare only by accident, so it is taken to be this large.
_LEAST_SIZE = 300
_FLATTENING = 0.6  # of rarity: several fairly rare words say more than one unique word
_EVERYDAY_WEIGHT = 0.4
_BOILERPLATE_WEIGHT = 0.5
_PATH_WEIGHT = 0.5  # the project's own name and folders are in every trace
_REPEAT_WEIGHT = 0.5  # for a word that the entry has more than once
_PAIR_WEIGHT = 0.6
_LENGTH_WEIGHT = 0.1
_CHANCE_PER_E_FOLD = 0.1


def _population(index: Index) -> tuple[int, float]:
    """How many entries there are, and the usual length of one."""
    (count,) = index.db.execute("SELECT count(*) FROM folded").fetchone()
    sample = "SELECT min(length(text), 2000) AS size FROM copies WHERE kind = 'note' LIMIT 200"
    (length,) = index.db.execute(f"SELECT avg(size) FROM ({sample})").fetchone()
    return count, length or 200


def _rows_with(index: Index, word: str, most: int) -> list[int]:
    return _matching(index, f'"{word}"', most)


def _rows_with_pair(index: Index, first: str, second: str, most: int) -> list[int]:
    """Side by side, or with one word between them."""
    return _matching(index, f'NEAR("{first}" "{second}", 1)', most)


def _texts(index: Index, rows: Collection[int], only: Filter) -> dict[int, str]:
    """Of those that the filter allows."""
    query = Query(only)
    select = f"""SELECT row, text FROM {query.view}
        WHERE row IN ({marks(len(rows))}) AND +({query.where})"""
    return dict(index.db.execute(select, (*rows, *query.values)))


def _matching(index: Index, expression: str, most: int) -> list[int]:
    select = "SELECT rowid FROM search WHERE search MATCH ? LIMIT ?"
    return [row for (row,) in index.db.execute(select, (expression, most))]


class Overlap:
    def __init__(self, text: str) -> None:
        tokens = words.tokens(text)
        grammar = vocabulary.grammar_among(tokens)
        in_order = [word for word in tokens if _is_telling(word) and word not in grammar]
        parts = filter(_is_telling, words.identifier_parts(text))
        by_stem = {words.stem(word): word for word in [*in_order, *parts]}
        self._words = dict(list(by_stem.items())[:_MOST_WORDS])
        neighbours = zip(in_order, in_order[1:])
        self._pairs = {(words.stem(a), words.stem(b)): (a, b) for a, b in neighbours}
        self.word_count = len(self._words)
        outside_paths = words.content_words(" ".join(w for w in text.split() if "/" not in w))
        self._weights = {
            stem: _weight(word) * (1 if stem in outside_paths else _PATH_WEIGHT)
            for stem, word in self._words.items()
        }

    def scores(self, index: Index, only: Filter) -> dict[int, float]:
        """By row, for the likeliest entries."""
        count, usual_length = _population(index)
        having, worth = {}, {}
        totals: dict[int, float] = defaultdict(float)
        for stem, word in self._words.items():
            having[stem] = set(_rows_with(index, word, _MOST_HAVING))
            worth[stem] = self._weights[stem] * _rarity(len(having[stem]), count)
            for row in having[stem] if worth[stem] else ():
                totals[row] += worth[stem]

        shortlist = sorted(totals, key=lambda row: (-totals[row], -row))[:_SHORTLIST]
        texts = _texts(index, shortlist, only)
        for (first, second), pair in self._pairs.items():
            with_both = texts.keys() & having.get(first, ()) & having.get(second, set())
            if with_both and first != second:
                rows = _rows_with_pair(index, *pair, _MOST_HAVING)
                weight = _PAIR_WEIGHT * max(self._weights[first], self._weights[second])
                for row in with_both.intersection(rows):
                    totals[row] += weight * _rarity(len(rows), count)

        found = {}
        for row, text in texts.items():
            repeated = _repeated(text, [stem for stem in having if row in having[stem]])
            total = totals[row] + _REPEAT_WEIGHT * sum(worth[stem] for stem in repeated)
            bulk = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(text) / usual_length
            found[row] = total / bulk - by_chance(count)
        return found


def by_chance(count: int) -> float:
    """How much higher the best of so many entries scores, for no reason."""
    return _CHANCE_PER_E_FOLD * math.log(max(count / _LEAST_SIZE, 1))


def _rarity(having: int, count: int) -> float:
    if not 0 < having < _MOST_HAVING:
        return 0
    size = count + _LEAST_SIZE
    share_without_it = 1 - (having - 1) / count
    return math.pow(math.log(size / having) / math.log(size), _FLATTENING) * share_without_it


def _repeated(text: str, stems: list[str]) -> list[str]:
    spaced = " " + " ".join(words.tokens(text[:2000]))
    return [stem for stem in stems if spaced.count(f" {stem}") > 1]


def _is_telling(word: str) -> bool:
    is_small_number = word.isdigit() and len(word) < 3
    return word not in words.STOP_WORDS and len(word) > 1 and not is_small_number


def _weight(word: str) -> float:
    if word in vocabulary.BOILERPLATE:
        return _BOILERPLATE_WEIGHT
    return _EVERYDAY_WEIGHT if vocabulary.is_everyday(word) else 1
