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


def bundle(
    store: Store,
    *,
    tags: Sequence[str] = (),
    scope: str = "",
    budget: int = 6000,
    personal: bool = False,
) -> str:
    """Write out the team's open goals, decisions and gotchas as Markdown.

    `personal` adds your own entries, those for every project, and your latest checkpoints.
    """
    check_budget(budget)
    source = store if personal else store.as_the_team_sees_it()
    return source.run(lambda source: _bundle(source, tags, scope, budget))


def _bundle(store: Store, tags: Sequence[str], scope: str, budget: int) -> str:
    only = filters.parse(store, status="current", tags=tags, scope=scope)
    only = replace(only, on_any_branch=False, without_leads=True)
    names = [FIXED_NAMES[Role.STATE]]
    names += [each.name for each in store.schema.sections if each.role is not Role.COMPLETED]
    parts = [(name, store, replace(only, sections=(name,))) for name in names]
    parts += [("Every Project", user, only) for user in store.above() if user.folder.is_user]
    listings = []
    total = 0
    for title, memory, wanted in parts:
        found = filters.newest(memory, wanted, budget // _SHORTEST_LINE)
        listings.append(Listing(title, found.entries, Wording(memory)))
        total += len(found) + found.more
    log = store.index.select(replace(only, roles=(Role.LOG,)), _LATEST_CHECKPOINTS)
    listings.append(Listing("Latest Checkpoints", log, Wording(store)))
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
