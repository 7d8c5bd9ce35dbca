"""Give the brief, say why each entry is in it or out of it, and write a hand-over note."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from memloop.base import replace
from memloop.index import EVERYTHING
from memloop.index.index import OWN_KINDS
from memloop.model import CURRENT, FIXED_NAMES, Entry, Kind, Result, Role, Status
from memloop.recall import hand_off
from memloop.recall.brief import TOPICS_TITLE, Brief, compose
from memloop.recall.layout import Budget, Listing, MemoryPart, check_budget
from memloop.search import entries
from memloop.store import Store
from memloop.store.lists import introduced_by
from memloop.text import plain
from memloop.wording.frames import Wording

SHORTENED = "shortened to fit"
_FITS = "fits"
_WHY_KIND_IS_OUT = {
    Kind.CHECKPOINT: "checkpoints are searched, not injected",
    Kind.TOPIC: "topic files are searched, not injected",
    Kind.CHANGE: "not among the recent changes that have a reason",
    Kind.PINNED: "PINNED.md was cut to fit",
}
_TITLE = "# Hand-over\n"
_LATEST_CHECKPOINTS = 5
_SHORTEST_LINE = 20


def brief(store: Store, budget: int | None = None, *, host: str = "claude") -> str:
    """Return exactly what a host's session is given at its start, in 10,000 characters at most."""
    return compose(store, budget, host=host).text


def summary(brief: Brief) -> dict[str, Any]:
    text = brief.text
    texts = {FIXED_NAMES[Role.PINNED]: "".join(part.pinned for part in brief.parts)}
    for listing in (listing for part in brief.parts for listing in part.listings):
        texts[listing.title] = texts.get(listing.title, "") + listing.text
    texts[FIXED_NAMES[Role.CHANGES]] = brief.changes
    texts[TOPICS_TITLE] = brief.topics
    texts[hand_off.TITLE] = brief.hand_off
    return {
        "text": text,
        "budget": brief.budget,
        "used": plain.units(text),
        "shown": len(brief.shown),
        "omitted": brief.omitted,
        "sections": {name: plain.units(text) for name, text in texts.items() if text},
    }


def explain(
    store: Store, budget: int | None = None, *, host: str = "claude", with_history: bool = True
) -> dict[str, Any]:
    """Return the summary, and every current or expired entry with `included` and `why`."""
    brief = compose(store, budget, host=host, with_history=with_history)
    rows = [row for part in brief.parts for row in _rows(brief, part)]
    rows.sort(key=lambda row: not row["included"])
    return {**summary(brief), "entries": rows}


def _rows(brief: Brief, part: MemoryPart) -> list[dict[str, Any]]:
    reasons = {entry.id: _why_in(brief, entry) for entry in part.shown}
    for entry in (entry for listing in part.listings for entry in listing.shortened):
        reasons[entry.id] = f"{reasons[entry.id]}; {SHORTENED}".removeprefix(f"{_FITS}; ")
    rows = []
    store = part.store
    only = replace(EVERYTHING, statuses=(*CURRENT, Status.EXPIRED), kinds=OWN_KINDS)
    for entry in store.index.select(only):
        why_in = reasons.get(entry.id) or _why_in_a_block(brief, part, entry)
        result = part.wording.marks.on(Result(entry, why=why_in or _why_out(brief, part, entry)))
        rows.append({**result.to_dict(), "included": bool(why_in)})
    return rows


def _why_in(brief: Brief, entry: Entry) -> str:
    if entry.is_standing:
        return "pinned" if entry.is_pinned else "a convention"
    return brief.outside.favoured.get(entry.id, "among the newest" if brief.omitted else _FITS)


def _why_in_a_block(brief: Brief, part: MemoryPart, entry: Entry) -> str:
    if entry.kind is Kind.PINNED and entry in part.pinned_entries:
        return "pinned"
    if entry.kind is Kind.CHANGE and f"[{entry.id}]" in brief.changes:
        return "a recent change"
    if entry.is_lead and any(e in part.shown for e in introduced_by(part.store.index, entry)):
        return "it introduces entries that are in"
    return ""


def _why_out(brief: Brief, part: MemoryPart, entry: Entry) -> str:
    if entry.id in brief.repeats:
        return f"says the same as {brief.repeats[entry.id]}"
    if entry.status is Status.EXPIRED:
        return f"expired after {entry.expires}"
    if entry.kind in _WHY_KIND_IS_OUT:
        return _WHY_KIND_IS_OUT[entry.kind]
    if entry.role is Role.STATE and entry.branch not in ("", part.store.folder.line_of_work):
        return f"belongs to the branch {entry.branch}"
    if entry.is_standing:
        return "the pinned entries and conventions alone are over the budget"
    if entry.is_doubtful:
        return "low confidence, so last in line for the budget"
    return "its section's share ran out"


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
    only = entries.filter_from(store, status="current", tags=tags, scope=scope)
    only = replace(only, on_any_branch=False, without_leads=True)
    names = [FIXED_NAMES[Role.STATE]]
    names += [each.name for each in store.schema.sections if each.role is not Role.COMPLETED]
    parts = [(name, store, replace(only, sections=(name,))) for name in names]
    parts += [("Every Project", user, only) for user in store.above() if user.folder.is_user]
    listings = []
    total = 0
    for title, memory, wanted in parts:
        found = entries.newest(memory, wanted, budget // _SHORTEST_LINE)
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
