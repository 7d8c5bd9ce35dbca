"""Prepare text for full-text search. Entries and queries pass through the same functions."""

import re
import unicodedata

from memloop.text.vocabulary import STOP_WORDS, stem

# Scripts written without spaces (or, for Korean, with particles attached) are indexed as pairs.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
RUSSIAN_ENDING = (
    r"(?<=[а-я]{3})"
    r"(?:[иыоая]ми|[ое]го|[ое]му|[аеия]ть|[аяиы]х|[еоая]м|[ое]в|[аеиоуыэюя]{1,2}т?|ь)\b"
)
_STROKED = {"đ": "d", "ł": "l", "ø": "o", "ı": "i"}  # Unicode does not split these from their marks
_MARKS_AND_JOINERS = "[\u0300-\u036f\u200c\u200d]"
_PART = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"


def fold(text: str) -> str:
    """Remove case, accents and compatibility forms."""
    if _is_english(text):
        return text.lower()
    bare = re.sub(_MARKS_AND_JOINERS, "", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain_letter in _STROKED.items():
        bare = bare.replace(letter, plain_letter)
    return unicodedata.normalize("NFC", bare)


def searchable(text: str) -> str:
    """Prepare a text for SQLite's tokenizer, which then splits it and stems the English."""
    text = fold(text)
    if "++" in text or "#" in text:
        text = re.sub(r"\b([cfg])\+\+", r"\1plusplus ", text)
        text = re.sub(r"\b([cfg])#", r"\1sharp ", text)
    if _is_english(text) or not any(char > "\u03ff" and char.isalpha() for char in set(text)):
        return text
    return re.sub(f"[{UNSPACED}]+", _pairs, re.sub(RUSSIAN_ENDING, "", text))


def tokens(text: str) -> list[str]:
    prepared = searchable(text)
    if prepared.isascii():
        return re.findall("[a-z0-9]+", prepared)
    # `\w` leaves out the vowel signs of Indic scripts, which the index keeps inside their words.
    return "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in prepared).split()


def identifier_parts(text: str) -> list[str]:
    """List the pieces of words like `camelCase` and `utf8`. The tokenizer splits `snake_case`."""
    parts = []
    mixed = [word for word in text.split() if not (word.isalpha() and word.islower())]
    for word in re.findall(r"[A-Za-z0-9]{3,80}", " ".join(mixed)):
        is_plain_word = word.isalpha() and (word[1:].islower() or word.isupper())
        if not is_plain_word and not word.isdigit():
            parts += [part.lower() for part in re.findall(_PART, word)]
    return parts


def content_words(text: str) -> set[str]:
    """Return the stems of the words that say what a text is about."""
    words = [*tokens(text), *identifier_parts(text)]
    return {stem(word) for word in words if word not in STOP_WORDS}


def _is_english(text: str) -> bool:
    """Tell whether a text is ASCII, but for the signs that entries often have."""
    return text.isascii() or text.replace("→", "").replace("—", "").isascii()


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[at : at + 2] for at in range(max(len(text) - 1, 1)))} "
