"""Porter's stemmer for English, giving the same stems as the one in SQLite's full-text index."""

from __future__ import annotations

from functools import lru_cache


def _endings(table: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in table.split())


# Each has endings and what replaces them. Only the first ending that a word has is tried.
_DERIVED = _endings(
    """ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e
    ousli:ous ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al
    iviti:ive biliti:ble logi:log"""
)
_ADJECTIVAL = _endings("icate:ic ative: alize:al iciti:ic ical:ic ful: ness:")
_LAST = _endings(
    """al: ance: ence: er: ic: able: ible: ant: ement: ment: ent: ion: ou: ism: ate: iti: ous: ive:
    ize:"""
)
_PLURAL = _endings("sses:ss ies:i ss:ss s:")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Reduce a word in lower case to its stem, such as `connect` for `connectivity`."""
    if not 3 <= len(word) <= 64:
        return word
    root = _without_tense(_with_ending_swapped(word, _PLURAL, 0))
    if root.endswith("y") and "v" in _shape(root[:-1]):
        root = root[:-1] + "i"
    root = _with_ending_swapped(root, _DERIVED, 1)
    root = _with_ending_swapped(root, _ADJECTIVAL, 1)
    root = _with_ending_swapped(root, _LAST, 2)
    if root.endswith("e") and _syllables(root[:-1]) and not _is_short(root[:-1]):
        root = root[:-1]
    return root[:-1] if root.endswith("ll") and _syllables(root) > 1 else root


def _with_ending_swapped(word: str, endings: dict[str, str], fewest_syllables: int) -> str:
    if not word.endswith(tuple(endings), 1):  # as for most words, and far quicker than the search
        return word
    ending = next(filter(word[1:].endswith, endings))
    root = word.removesuffix(ending)
    if ending == "ion" and not root.endswith(("s", "t")):
        return word
    return root + endings[ending] if _syllables(root) >= fewest_syllables else word


def _without_tense(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _syllables(word[:-3]) else word
    root = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:] == root[-1] * 2 and root[-1] not in "aeioulsz":
        return root[:-1]
    return root + "e" if root.endswith(("at", "bl", "iz")) or _is_short(root) else root


def _shape(word: str) -> str:
    """Write a word as consonants and vowels: `toy` is `cvc`. A y after a consonant is a vowel."""
    shape = ""
    for letter in word:
        is_vowel = letter in "aeiou" or (letter == "y" and shape.endswith("c"))
        shape += "v" if is_vowel else "c"
    return shape


def _syllables(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    """Tell whether a word is one short syllable, as `hop` is, so that a final e would matter."""
    return _syllables(word) == 1 and _shape(word).endswith("cvc") and word[-1] not in "wxy"
