"""Which entries are at odds: by what they say, or by how they came to be."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations, product

from memloop.conflicts import contradiction
from memloop.conflicts.claim import Claim
from memloop.conflicts.claims import claims
from memloop.model.entry import Entry
from memloop.model.scopes import covers
from memloop.model.sections import Role

# More values than this for one subject are a list of things, not a disagreement.
_MAX_RIVAL_VALUES = 4
# Entries that share a key with one of these prefixes are at odds whatever they say.
_VERSION_OF = "="
_CORRECTION_OF = ">"
_WHY_BY_PREFIX = {
    _VERSION_OF: "two versions of one entry",
    _CORRECTION_OF: "two corrections of one entry",
}


def keys(entry: Entry) -> set[str]:
    """A live note can be at odds only with those that share one of these."""
    found = {_VERSION_OF + (entry.rival_of or entry.id)}
    found.update(_CORRECTION_OF + id for id in entry.supersedes)
    if entry.role is not Role.COMPLETED and not entry.is_lead:  # the past contradicts nothing
        for claim in _claims(entry.text):
            found |= _keys(claim)
    return found


def at_odds(key: str, entries: dict[int, Entry]) -> list[tuple[int, int, str]]:
    """Of the numbered entries that share a key, each two that are at odds, and why."""
    with_key = {
        number: [claim for claim in _claims(entry.text) if key in _keys(claim)]
        for number, entry in entries.items()
    }
    values = {claim.values for found in with_key.values() for claim in found}
    no_objection = {"", contradiction.VALUE} if len(values) > _MAX_RIVAL_VALUES else {""}

    pairs = []
    for one, other in combinations(entries, 2):
        if _are_compatible(entries[one], entries[other]):
            continue
        if key[0] in _WHY_BY_PREFIX:
            pairs.append((one, other, _WHY_BY_PREFIX[key[0]]))
        elif _apply_together(entries[one], entries[other]):
            judged = product(with_key[one], with_key[other])
            if reasons := {contradiction.judge(*two) for two in judged} - no_objection:
                pairs.append((one, other, min(reasons)))
    return pairs


def contradict(first: Entry, second: Entry) -> bool:
    """By their words alone, wherever they stand."""
    both = product(_claims(first.text), _claims(second.text))
    return any(_keys(a) & _keys(b) and contradiction.judge(a, b) for a, b in both)


def _are_compatible(first: Entry, second: Entry) -> bool:
    is_confirmed = first.id in second.compatible_with or second.id in first.compatible_with
    return is_confirmed or first.text == second.text


def _apply_together(first: Entry, second: Entry) -> bool:
    if _are_in_different_contexts(first, second) or _differ(first.package, second.package):
        return False
    if first.is_personal and second.is_personal and _differ(first.branch, second.branch):
        return False
    return covers(first.scope, second.scope) or covers(second.scope, first.scope)


def _are_in_different_contexts(first: Entry, second: Entry) -> bool:
    """What was saved with no context of its own is meant to hold anywhere."""
    if first.is_typed and second.is_typed:
        is_a_log = first.role is Role.OTHER and _differ(first.date, second.date)
        return is_a_log or first.whole_context != second.whole_context
    both_have_one = first.whole_context and second.whole_context
    return bool(both_have_one) and first.whole_context != second.whole_context


def _differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs) and ours != theirs


@lru_cache(maxsize=20_000)
def _claims(text: str) -> list[Claim]:
    return claims(text)


@lru_cache(maxsize=20_000)
def _keys(claim: Claim) -> set[str]:
    return contradiction.keys(claim)
