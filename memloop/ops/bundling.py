"""A hand-over note."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.settings import MIN_BRIEF
from memloop.ops.budget import Budget, Lane
from memloop.ops.finding import entries
from memloop.ops.wording import Wording
from memloop.store.store import Store
from memloop.text import plain

_LATEST_CHECKPOINTS = 5
_TITLE = "# Hand-over\n"


def bundle(store: Store, *, tags: Sequence[str] = (), scope: str = "", budget: int = 6000) -> str:
    """State, open goals, decisions, gotchas and the latest checkpoints, as Markdown within a budget."""
    if budget < MIN_BRIEF:
        raise MemloopError(f"--budget must be at least {MIN_BRIEF}")
    sections = [names.STATE_SECTION, *(s.name for s in store.schema.sections if s.name != names.COMPLETED)]
    found = {name: entries(store, section=name, tags=tags, scope=scope, limit=budget // 20) for name in sections}
    log = entries(store, section=names.LOG_SECTION, tags=tags, scope=scope, limit=_LATEST_CHECKPOINTS)
    lanes = [*(Lane(name, group) for name, group in found.items()), Lane("Latest Checkpoints", log)]
    total = sum(len(group) + group.more for group in found.values()) + len(log)
    Budget(budget - len(_TITLE + _ending(total)), Wording(store).line).share(lanes)
    body = "".join(lane.text for lane in lanes) or "\nNothing current matches.\n" * (not total)
    return (_TITLE + body + _ending(total - sum(len(lane.lines) for lane in lanes))).rstrip()


def _ending(omitted: int) -> str:
    return f"\nLeft out: {plain.count(omitted, 'entry')}; `memloop list` has them." if omitted else ""
