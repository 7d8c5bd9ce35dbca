"""Find the entries whose triggers are in force."""

from collections.abc import Iterable

from memloop.index import Filter, Term
from memloop.model import Action, Entry, Status
from memloop.recall.notes import Note
from memloop.store import Store, overrides
from memloop.text import failures

_MAY_HOLD = Filter(statuses=(Status.LIVE, Status.ARCHIVED, Status.CONTESTED))


def having(
    stores: list[Store], term: Term, values: Iterable[str], *, with_contested: bool = False
) -> list[Note]:
    """List the rules with any of these values of a term. The same rule twice is listed once."""
    wanted = set(values)
    found: dict[object, Note] = {}
    for store in dict.fromkeys(stores):
        known = wanted.intersection(store.index.term_values(term))
        for entry in store.index.having(term, known, _MAY_HOLD):
            is_wanted = with_contested and entry.status is Status.CONTESTED
            if is_wanted or is_in_force(stores, store, entry):
                key = entry.saying, entry.triggers, entry.scope, entry.package
                found.setdefault(key, Note(store, entry))
    return list(found.values())


def is_in_force(stores: list[Store], store: Store, entry: Entry) -> bool:
    """Tell whether an entry may stop the agent. One that was only compressed away still may."""
    if entry.status is Status.ARCHIVED:
        is_over = bool(entry.successor or entry.events(Action.DONE))
    else:
        is_over = entry.status is not Status.LIVE
    return not is_over and not (store.folder.is_user and overrides.overriding(stores, store, entry))


def for_error(store: Store, output: str) -> list[Note]:
    """List the entries whose `on error:` text is in an output, the longest text first."""
    stores, printed = [store, *store.above()], failures.as_printed(output)
    texts = {text for each in stores for text in each.index.term_values(Term.ERROR)}
    matching = sorted(filter(printed.__contains__, texts), key=len, reverse=True)
    return [
        note
        for text in matching
        for note in having(stores, Term.ERROR, [text], with_contested=True)
    ]
