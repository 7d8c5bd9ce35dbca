"""Tell whether two claims can both hold, and so which entries are at odds."""

from functools import lru_cache
from itertools import combinations, product

from memloop.conflicts import lexicon
from memloop.conflicts.claims import claims
from memloop.conflicts.lexicon import NAME, PLACE, Claim, Value, Words
from memloop.model import Entry, Kind, Role
from memloop.model.schema import scope_covers

NEGATION = "one denies what the other says"
VALUE = "different values for the same thing"
REVERSAL = "a choice or an order is reversed"

_MAX_WORDS_TO_VARY = 12
_MAX_WORDS_SWAPPED = 4
_SAME_PROBLEM = 0.6  # the share of their words that two problems have in common


# More values than this for one subject are a list of things, not a disagreement.
_MAX_RIVAL_VALUES = 4
# Entries that share a key with one of these prefixes are at odds whatever they say.
_VERSION_OF = "="
_CORRECTION_OF = ">"
_WHY_BY_PREFIX = {
    _VERSION_OF: "two versions of one entry",
    _CORRECTION_OF: "two corrections of one entry",
}


@lru_cache(maxsize=20_000)
def _keys_of_claim(claim: Claim) -> set[str]:
    """Return keys that any two claims at odds share, so that no others need comparing."""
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


def _judge(first: Claim, second: Claim) -> str:
    """Say why two claims, in either order, cannot both hold; empty if they can."""
    if not _are_comparable(first, second):
        return ""
    if first.is_whole_choice or second.is_whole_choice:
        return REVERSAL if _is_reversed(first, second) else ""
    if first.is_negated != second.is_negated:
        denied, stated = (first, second) if first.is_negated else (second, first)
        return _denial(stated=stated, denied=denied)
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
    """Return the words between two runs of words that have changed places, if any have."""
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
    return _are_rivals(ours, theirs, first.subject)


def _kinds_of(values: frozenset[Value]) -> set[str]:
    return {value.kind for value in values}


def _are_rivals(ours: frozenset[Value], theirs: frozenset[Value], subject: frozenset[str]) -> bool:
    """Tell whether one subject cannot have both of two sets of values."""
    kinds = _kinds_of(ours | theirs)
    have_same_kinds = _kinds_of(ours) == _kinds_of(theirs)
    if not subject:
        return have_same_kinds and kinds <= lexicon.ONE_PER_PROJECT
    if _words_of(ours) & _words_of(theirs):
        return False
    if PLACE in kinds:
        return have_same_kinds and len(subject) > 1
    # A name that is in no list may be a rival of anything that is.
    return have_same_kinds or (NAME in kinds and len(ours) == len(theirs) == 1)


def _words_of(values: frozenset[Value]) -> set[str]:
    return {word for value in values for word in value.text.split()}


def _nearly_same(first: Words, second: Words, in_common: int) -> bool:
    """Tell whether two sets are equal, or one word apart with this many in common."""
    if first == second:
        return True
    return len(first ^ second) == 1 and len(first & second) >= in_common


def _key(words: Words) -> str:
    return " ".join(sorted(words))


def dispute_keys(entry: Entry) -> set[str]:
    """Return the keys that a live note shares with every note that it could be at odds with."""
    found = {_VERSION_OF + (entry.rival_of or entry.id)}
    found.update(_CORRECTION_OF + id for id in entry.supersedes)
    is_a_claim = not entry.is_lead or (entry.kind is Kind.SOURCE and entry.text.endswith("."))
    if entry.role is not Role.COMPLETED and is_a_claim:  # the past contradicts nothing
        for claim in _claims_of(entry):
            found |= _keys_of_claim(claim)
    return found


def _claims_with(key: str, entry: Entry) -> list[Claim]:
    return [claim for claim in _claims_of(entry) if key in _keys_of_claim(claim)]


def at_odds(key: str, entries: dict[int, Entry]) -> list[tuple[int, int, str]]:
    """List each two of the numbered entries that share a key and are at odds, with the reason."""
    with_key = {number: _claims_with(key, entry) for number, entry in entries.items()}
    values = {claim.values for found in with_key.values() for claim in found}
    no_objection = {"", VALUE} if len(values) > _MAX_RIVAL_VALUES else {""}

    pairs = []
    for one, other in combinations(entries, 2):
        if _are_compatible(entries[one], entries[other]):
            continue
        if key[0] in _WHY_BY_PREFIX:
            pairs.append((one, other, _WHY_BY_PREFIX[key[0]]))
        elif _apply_together(entries[one], entries[other]):
            judged = product(with_key[one], with_key[other])
            if reasons := {_judge(*two) for two in judged} - no_objection:
                pairs.append((one, other, min(reasons)))
    return pairs


def contradict(first: Entry, second: Entry) -> bool:
    """Judge whether two entries contradict each other by their words alone, wherever they stand."""
    both = product(_claims_of(first), _claims_of(second))
    return any(_keys_of_claim(a) & _keys_of_claim(b) and _judge(a, b) for a, b in both)


def _are_compatible(first: Entry, second: Entry) -> bool:
    is_confirmed = first.id in second.compatible_with or second.id in first.compatible_with
    # In real instruction files, every contradiction between two of their lines was a false one.
    return is_confirmed or first.text == second.text or first.kind is second.kind is Kind.SOURCE


def _apply_together(first: Entry, second: Entry) -> bool:
    if _are_in_different_contexts(first, second) or _differ(first.package, second.package):
        return False
    if first.is_personal and second.is_personal and _differ(first.branch, second.branch):
        return False
    return scope_covers(first.scope, second.scope) or scope_covers(second.scope, first.scope)


def _are_in_different_contexts(first: Entry, second: Entry) -> bool:
    """Tell whether both have a context, and not the same. One with none holds anywhere."""
    if Kind.SOURCE in (first.kind, second.kind):  # its headings only sort its rules
        return False
    if first.is_typed and second.is_typed:
        is_a_log = first.role is Role.OTHER and _differ(first.date, second.date)
        return is_a_log or first.whole_context != second.whole_context
    both_have_one = first.whole_context and second.whole_context
    return bool(both_have_one) and first.whole_context != second.whole_context


def _differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs) and ours != theirs


def _claims_of(entry: Entry) -> list[Claim]:
    texts = entry.sentences if entry.kind is Kind.SOURCE else [entry.statement]
    return [claim for text in texts for claim in claims(text)]
