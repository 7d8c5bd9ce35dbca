"""The entries that belong together: a sentence with the list that it introduces, and steps."""

from memloop.index import Filter, Index, Term
from memloop.model import Entry, context
from memloop.model.entry import distinct

_HOT = Filter(is_hot=True, on_any_branch=True)


def introduced_by(index: Index, lead: Entry) -> list[Entry]:
    """List the entries that a sentence introduces, in the order written."""
    if lead.is_cold or not lead.is_typed:
        return []
    from memloop.format.slots import as_part  # no hook gets this far

    return _under(index, lead, (*lead.context, as_part(lead.text)))


def with_their_lists(index: Index, entries: list[Entry]) -> list[Entry]:
    return distinct(e for entry in entries for e in [entry, *introduced_by(index, entry)])


def steps_with(index: Index, entry: Entry) -> list[Entry]:
    """List all the steps of an entry's list, in order; or just the entry."""
    above, _, count = context.split_step(entry.context)
    if not count:
        return [entry]
    places = [(*above, context.step(n, count)) for n in range(max(count - 50, 0), count + 1)]
    keys = [entry.key_of(place) for place in places]
    return sorted(index.having(Term.CONTEXT, keys, _HOT), key=lambda step: step.position) or [entry]


def leads_of(index: Index, entry: Entry) -> list[Entry]:
    """List the labels and sentences above it, from the inside out."""
    places = [entry.context[:length] for length in range(len(entry.context), 0, -1)]
    return [lead for p in places for lead in index.having(Term.LEADS, [entry.key_of(p)], _HOT)]


def _under(index: Index, entry: Entry, place: context.Context) -> list[Entry]:
    found = index.having(Term.CONTEXT, [entry.key_of(place)], _HOT)
    return sorted((other for other in found if other.is_typed), key=lambda other: other.position)
