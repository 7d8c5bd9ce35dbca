from __future__ import annotations

from collections.abc import Sequence

from memloop.model.sections import FIXED_NAMES, Role
from memloop.recall.budget import Budget, Listing, check_budget
from memloop.records import replace
from memloop.search import filters
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording.frames import Wording

_TITLE = "# Hand-over\n"
_LATEST_CHECKPOINTS = 5
_SHORTEST_LINE = 20


def bundle(store: Store, *, tags: Sequence[str] = (), scope: str = "", budget: int = 6000) -> str:
    """Write out state, open goals, decisions, gotchas and the latest checkpoints as Markdown."""
    check_budget(budget)
    only = filters.parse(store, status="current", tags=tags, scope=scope)
    only = replace(only, on_any_branch=False, without_leads=True)
    names = [FIXED_NAMES[Role.STATE]]
    names += [
        section.name for section in store.schema.sections if section.role is not Role.COMPLETED
    ]

    wording = Wording(store)
    listings = []
    total = 0
    for name in names:
        found = filters.newest(store, replace(only, sections=(name,)), budget // _SHORTEST_LINE)
        listings.append(Listing(name, found.entries, wording))
        total += len(found) + found.more
    log = store.index.select(replace(only, roles=(Role.LOG,)), _LATEST_CHECKPOINTS)
    listings.append(Listing("Latest Checkpoints", log, wording))
    total += len(log)
    if not total:
        return f"{_TITLE}\nNothing current matches."

    Budget(budget - len(_TITLE + _ending(total))).divide(listings)
    omitted = total - sum(len(listing.lines) for listing in listings)
    return (_TITLE + "".join(listing.text for listing in listings) + _ending(omitted)).rstrip()


def _ending(omitted: int) -> str:
    if not omitted:
        return ""
    return f"\nLeft out: {plain.count(omitted, 'entry')}; `memloop list` has them."
