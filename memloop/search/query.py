"""The part of a text that matched a search."""

from __future__ import annotations

from memloop.text import plain, words

WIDTH = 160
_MOST_STEMS = 16


def excerpt(text: str, terms: list[str], width: int = WIDTH) -> str:
    """One line: the stretch that has the most of the terms."""
    line = plain.one_line(plain.for_model(text))
    if len(line) <= width:
        return line
    folded = words.fold(line)
    if len(folded) != len(line):  # its offsets would not be the line's
        folded = line.lower()
    stems = [stem for stem in map(words.stem, terms) if stem in folded][:_MOST_STEMS]
    starts = [0] + [max(folded.find(stem) - width // 4, 0) for stem in stems]
    start = max(starts, key=lambda at: sum(stem in folded[at : at + width - 2] for stem in stems))
    if not start:
        return plain.shorten(line, width)
    word_start = line.find(" ", start, start + 20) + 1 or start
    return plain.shorten("…" + line[word_start:], width)
