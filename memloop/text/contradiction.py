"""Whether two claims contradict, and the keys that find the claims worth comparing."""

from __future__ import annotations

from itertools import product

from memloop.text import lexicon
from memloop.text.claims import Claim

NEGATION = "one denies what the other says"
VALUE = "different values for the same thing"
REVERSAL = "a choice or an order is reversed"
_MAX_WORDS_TO_VARY = 12


def keys(claim: Claim) -> set[str]:
    """Claims that `judge` could find at odds share a key, so no others need comparing."""
    found = {_key(claim.words), _key(claim.subject)}
    for words in {claim.words, claim.subject}:
        if 3 <= len(words) <= _MAX_WORDS_TO_VARY:
            found |= {_key(words - {word}) for word in words}
    found |= {f"one {kind}" for kind, _ in claim.values if kind in lexicon.ONE_PER_PROJECT}
    if claim.versus:
        found.add(f"between {_key(claim.option | claim.versus)}")
    return found - {""}


def judge(first: Claim, second: Claim) -> str:
    """Why they cannot both hold; empty if they can. The order of the two does not matter."""
    if first.topic and second.topic and first.topic != second.topic:
        return ""
    if not _for_the_same_problem(first, second):
        return ""
    if first.only_order or second.only_order:
        return REVERSAL if _is_reversed(first, second) else ""
    if first.negated != second.negated:
        return _denial(*sorted((first, second), key=lambda claim: claim.negated))
    if first.says_not or second.says_not:  # two things can both be ruled out
        return ""
    return VALUE if _values_differ(first, second) else REVERSAL if _is_reversed(first, second) else ""


def _for_the_same_problem(first: Claim, second: Claim) -> bool:
    if first.problem and second.problem:
        return len(first.problem & second.problem) >= 0.6 * max(len(first.problem), len(second.problem))
    # A rule for one problem meets a plain statement only if it says enough to stand alone.
    return not (first.problem or second.problem) or len(first.words & second.words) > 2


def _is_reversed(first: Claim, second: Claim) -> bool:
    if first.words != second.words:
        return False
    if first.sooner and second.sooner:
        return not first.sooner & second.sooner
    return _two_are_swapped(first.order, second.order)


def _two_are_swapped(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """As in "X overrides Y" against "Y overrides X", in any language; but "X and Y" means the same either way."""
    if sorted(ours) != sorted(theirs) or ours == theirs:
        return False
    differing = [at for at, (one, other) in enumerate(zip(ours, theirs)) if one != other]
    ours, theirs = (words[differing[0] : differing[-1] + 1] for words in (ours, theirs))
    for left, right in product(range(1, 5), repeat=2):
        between = ours[left:-right]
        if between and theirs == ours[-right:] + between + ours[:left]:
            return lexicon.CONJUNCTIONS.isdisjoint(between) and not lexicon.COPULAS.issuperset(between)
    return False


def _denial(stated: Claim, denied: Claim) -> str:
    if stated.versus and denied.versus:
        nested = stated.words <= denied.words or denied.words <= stated.words
        mirrored = (stated.option, stated.versus) == (denied.option, denied.versus) and nested
        return REVERSAL if mirrored or (stated.words == denied.words and len(stated.words) > 2) else ""
    # "Never X" rules out "X on Fridays", but "never X on Fridays" leaves room for X.
    return NEGATION if _nearly_same(stated.words, denied.words, 2 if stated.words > denied.words else 3) else ""


def _values_differ(first: Claim, second: Claim) -> bool:
    ours, theirs = first.values - second.values, second.values - first.values
    if not ours or not theirs or not _nearly_same(first.subject, second.subject, 3):
        return False
    kinds, other_kinds = {kind for kind, _ in ours}, {kind for kind, _ in theirs}
    if not first.subject:
        return kinds == other_kinds and kinds <= lexicon.ONE_PER_PROJECT
    if {word for _, value in ours for word in value.split()} & {w for _, v in theirs for w in v.split()}:
        return False
    if "place" in kinds | other_kinds:
        return kinds == other_kinds and len(first.subject) > 1
    # A name that is in no list may be a rival of anything that is.
    return kinds == other_kinds or ("name" in kinds | other_kinds and len(ours) == len(theirs) == 1)


def _nearly_same(first: frozenset[str], second: frozenset[str], shared: int) -> bool:
    """Equal, or apart by one extra word while having this many in common."""
    return first == second or (len(first ^ second) == 1 and len(first & second) >= shared)


def _key(words: frozenset[str]) -> str:
    return " ".join(sorted(words))
