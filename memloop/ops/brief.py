"""Give the brief and its figures, and say why each entry is in it or out of it."""

from __future__ import annotations

from typing import Any

from memloop.index.filter import EVERYTHING, OWN_KINDS
from memloop.model.entry import CURRENT, Entry, Kind, Status
from memloop.model.sections import FIXED_NAMES, Role
from memloop.recall import hand_off
from memloop.recall.brief import TOPICS_TITLE, Brief, compose
from memloop.recall.sections import MemoryPart
from memloop.records import replace
from memloop.results import Result
from memloop.store.lists import introduced_by
from memloop.store.store import Store
from memloop.text import plain

SHORTENED = "shortened to fit"
_FITS = "fits"
_WHY_KIND_IS_OUT = {
    Kind.CHECKPOINT: "checkpoints are searched, not injected",
    Kind.TOPIC: "topic files are searched, not injected",
    Kind.CHANGE: "not among the recent changes that have a reason",
    Kind.PINNED: "PINNED.md was cut to fit",
}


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
