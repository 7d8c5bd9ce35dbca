"""A text as the words to search for. Every ranker starts from one of these."""

import re

from memloop.text import plain, words
from memloop.text.vocabulary import STOP_WORDS, stem

EXCERPT_WIDTH = 160
_MOST_CHARS = 50_000
_LONGEST_TYPED = 200
_MOST_IN_AN_EXCERPT = 16


class Query:
    """Its text is only ever words to look for, and never syntax."""

    def __init__(self, text: str) -> None:
        self.text = text[:_MOST_CHARS].strip()
        tokens = words.tokens(self.text)
        every = [*tokens, *words.identifier_parts(self.text)]
        self.in_order = [word for word in tokens if word not in STOP_WORDS]
        # With repeats. A query that has nothing but stop words must mean them.
        self.words = [word for word in every if word not in STOP_WORDS] or every

    @property
    def terms(self) -> list[str]:
        """One word for each stem, since the index takes all the forms of a word for one."""
        by_stem: dict[str, str] = {}
        for word in self.words:
            by_stem.setdefault(stem(word), word)
        return list(by_stem.values())

    @property
    def neighbours(self) -> list[tuple[str, str]]:
        """Each two different words that stand side by side, stop words aside."""
        pairs = zip(self.in_order, self.in_order[1:])
        return [(first, second) for first, second in pairs if stem(first) != stem(second)]

    @property
    def phrases(self) -> list[str]:
        """What is in quotes, if the query was typed. In pasted text they are only punctuation."""
        if len(self.text) > _LONGEST_TYPED or "\n" in self.text:
            return []
        quoted = map(words.tokens, re.findall(r'["“]([^"”]+)["”]', self.text))
        return [" ".join(tokens) for tokens in quoted if tokens]


def excerpt(text: str, terms: list[str], width: int = EXCERPT_WIDTH) -> str:
    """Return one line: the stretch of the text that has the most of the terms."""
    line = plain.one_line(plain.for_model(text))
    if len(line) <= width:
        return line
    folded = words.fold(line)
    if len(folded) != len(line):  # its offsets would not be the line's
        folded = line.lower()
    roots = list(map(_as_spelt, terms))
    present = [root for root in roots if root in folded][:_MOST_IN_AN_EXCERPT]
    starts = [0] + [max(folded.find(root) - width // 4, 0) for root in present]
    start = max(starts, key=lambda at: sum(root in folded[at : at + width - 2] for root in present))
    if not start:
        return plain.shorten(line, width)
    word_start = line.find(" ", start, start + 20) + 1 or start
    return plain.shorten("…" + line[word_start:], width)


def _as_spelt(word: str) -> str:
    """Return the start of a word that its other forms share. A stem may end in a letter more."""
    root = stem(word)
    return root if word.startswith(root) else root[:-1]
