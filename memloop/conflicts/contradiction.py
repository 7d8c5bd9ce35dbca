"""Whether two claims contradict, and the keys that find the claims worth comparing."""

from __future__ import annotations

from itertools import product

from memloop.conflicts import lexicon
from memloop.conflicts.claim import NAME, PLACE, Claim, Value, Words

NEGATION = "one denies what the other says"
VALUE = "different values for the same thing"
REVERSAL = "a choice or an order is reversed"

_MAX_WORDS_TO_VARY = 12
_MAX_WORDS_SWAPPED = 4
_SAME_PROBLEM = 0.6  # the share of their words that two problems have in common


def keys(claim: Claim) -> set[str]:
    """Claims that `judge` could find at odds share a key, so no others need comparing."""
    found = set()
    for words in {claim.words, claim.subject}:
        found.add(_key(words))
        if 3 <= len(words) <= _MAX_WORDS_TO_VARY:  # the other claim may have one word fewer
            found.update(_key(words - {word}) for word in words)
    for value in claim.values:
        if value.kind in lexicon.ONE_PER_PROJECT:
            found.add(f"one {value.kind}")
    if claim.versus:
        found.add(f"between {_key(claim.option | claim.versus)}")
    return found - {""}


def judge(first: Claim, second: Claim) -> str:
    """Why they cannot both hold; empty if they can. The order of the two does not matter."""
    if not _are_comparable(first, second):
        return ""
    if first.is_whole_choice or second.is_whole_choice:
        return REVERSAL if _is_reversed(first, second) else ""
    if first.is_negated and not second.is_negated:
        return _denial(stated=second, denied=first)
    if second.is_negated and not first.is_negated:
        return _denial(stated=first, denied=second)
    if first.says_not or second.says_not:  # two things can both be ruled out
        return ""
    if _values_differ(first, second):
        return VALUE
    return REVERSAL if _is_reversed(first, second) else ""


def _are_comparable(first: Claim, second: Claim) -> bool:
    if first.topic and second.topic and first.topic != second.topic:
        return False
    if first.problem and second.problem:
        longer = max(len(first.problem), len(second.problem))
        return len(first.problem & second.problem) >= _SAME_PROBLEM * longer
    if first.problem or second.problem:
        # A rule for one problem meets a plain statement only if it says enough to stand alone.
        return len(first.words & second.words) > 2
    return True


def _is_reversed(first: Claim, second: Claim) -> bool:
    if first.words != second.words:
        return False
    if first.sooner and second.sooner:
        return first.sooner.isdisjoint(second.sooner)
    between = _between_swapped_words(first.sequence, second.sequence)
    # "X overrides Y" is not "Y overrides X", but "X and Y" and "X is Y" read both ways.
    is_symmetric = lexicon.CONJUNCTIONS.intersection(between) or lexicon.COPULAS.issuperset(between)
    return not is_symmetric


def _between_swapped_words(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
    """If two runs of words have changed places, the words between them; else none."""
    if ours == theirs or sorted(ours) != sorted(theirs):
        return ()
    differing = [at for at in range(len(ours)) if ours[at] != theirs[at]]
    span = slice(differing[0], differing[-1] + 1)
    ours, theirs = ours[span], theirs[span]
    for left, right in product(range(1, _MAX_WORDS_SWAPPED + 1), repeat=2):
        between = ours[left:-right]
        if between and theirs == ours[-right:] + between + ours[:left]:
            return between
    return ()


def _denial(stated: Claim, denied: Claim) -> str:
    if stated.versus and denied.versus:
        return REVERSAL if _are_opposite_choices(stated, denied) else ""
    # "Never X" rules out "X on Fridays", but "never X on Fridays" leaves room for X.
    denies_more_widely = denied.words < stated.words
    in_common = 2 if denies_more_widely else 3
    return NEGATION if _nearly_same(stated.words, denied.words, in_common) else ""


def _are_opposite_choices(stated: Claim, denied: Claim) -> bool:
    if stated.words == denied.words and len(stated.words) > 2:
        return True
    have_same_options = stated.option == denied.option and stated.versus == denied.versus
    one_includes_other = stated.words <= denied.words or denied.words <= stated.words
    return have_same_options and one_includes_other


def _values_differ(first: Claim, second: Claim) -> bool:
    ours = first.values - second.values
    theirs = second.values - first.values
    if not ours or not theirs or not _nearly_same(first.subject, second.subject, 3):
        return False
    kinds = {value.kind for value in ours | theirs}
    have_same_kinds = {value.kind for value in ours} == {value.kind for value in theirs}
    if not first.subject:
        return have_same_kinds and kinds <= lexicon.ONE_PER_PROJECT
    if _words_of(ours) & _words_of(theirs):
        return False
    if PLACE in kinds:
        return have_same_kinds and len(first.subject) > 1
    # A name that is in no list may be a rival of anything that is.
    return have_same_kinds or (NAME in kinds and len(ours) == len(theirs) == 1)


def _words_of(values: frozenset[Value]) -> set[str]:
    return {word for value in values for word in value.text.split()}


def _nearly_same(first: Words, second: Words, in_common: int) -> bool:
    """Equal, or apart by one extra word while having this many in common."""
    if first == second:
        return True
    return len(first ^ second) == 1 and len(first & second) >= in_common


def _key(words: Words) -> str:
    return " ".join(sorted(words))
