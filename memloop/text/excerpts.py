"""The part of a text that matched a search."""

from __future__ import annotations

from memloop.text import plain, words

WIDTH = 160


def around(text: str, terms: list[str]) -> str:
    """One line: the stretch that has the most of the terms."""
    line = plain.one_line(plain.for_model(text))
    if len(line) <= WIDTH:
        return line
    folded = words.fold(line)
    folded = folded if len(folded) == len(line) else line.lower()
    roots = [words.stem(term) for term in terms]
    starts = [0, *(max(at - WIDTH // 4, 0) for root in roots if (at := folded.find(root)) >= 0)]
    start = max(starts, key=lambda at: sum(root in folded[at : at + WIDTH - 2] for root in roots))
    if start:
        start = line.find(" ", start, start + 20) + 1 or start
    return plain.shorten("…" * bool(start) + line[start:], WIDTH)
