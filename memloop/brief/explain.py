"""Give the brief's figures, and say why each entry is in it or out of it."""

from __future__ import annotations

from typing import Any

from memloop.brief import hand_off
from memloop.brief.compose import Brief, compose
from memloop.index.filter import EVERYTHING
from memloop.model.entry import CURRENT, Entry, Kind, Status
from memloop.model.sections import FIXED_NAMES, Role
from memloop.records import replace
from memloop.results import Result
from memloop.store.store import Store
from memloop.text import plain

_WHY_KIND_IS_OUT = {
    Kind.CHECKPOINT: "checkpoints are searched, not injected",
    Kind.TOPIC: "topic files are searched, not injected",
    Kind.CHANGE: "not among the most recent changes",
    Kind.PINNED: "PINNED.md was cut to fit",
}


def summary(brief: Brief) -> dict[str, Any]:
    parts = {FIXED_NAMES[Role.PINNED]: brief.pinned}
    parts.update((share.title, share.text) for share in brief.shares)
    parts[FIXED_NAMES[Role.CHANGES]] = brief.changes
    parts[hand_off.TITLE] = brief.hand_off
    return {
        "text": brief.text,
        "budget": brief.budget,
        "used": plain.units(brief.text),
        "shown": len(brief.shown),
        "omitted": brief.omitted,
        "sections": {name: plain.units(text) for name, text in parts.items() if text},
    }


def explain(
    store: Store, budget: int | None = None, *, with_history: bool = True
) -> dict[str, Any]:
    """The summary, and every current or expired entry with `included` and `why`."""
    brief = compose(store, budget, with_history=with_history)
    reasons = {entry.id: "fits" for entry in brief.shown}
    for share in brief.shares:
        reasons.update((entry.id, "shortened to fit") for entry in share.shortened)
    rows = []
    for entry in store.index.select(replace(EVERYTHING, statuses=(*CURRENT, Status.EXPIRED))):
        why_in = reasons.get(entry.id) or _why_in_a_block(brief, entry)
        result = Result(entry, why=why_in or _why_out(store, entry))
        rows.append({**result.to_json(), "included": bool(why_in)})
    rows.sort(key=lambda row: not row["included"])
    return {**summary(brief), "entries": rows}


def _why_in_a_block(brief: Brief, entry: Entry) -> str:
    first_line = plain.for_model(entry.text).partition("\n")[0]
    if entry.kind is Kind.PINNED and first_line in brief.pinned:
        return "pinned"
    if entry.kind is Kind.CHANGE and f"[{entry.id}]" in brief.changes:
        return "a recent change"
    return ""


def _why_out(store: Store, entry: Entry) -> str:
    if entry.status is Status.EXPIRED:
        return f"expired after {entry.expires}"
    if entry.kind in _WHY_KIND_IS_OUT:
        return _WHY_KIND_IS_OUT[entry.kind]
    if entry.role is Role.STATE and entry.branch not in ("", store.folder.line_of_work):
        return f"belongs to the branch {entry.branch}"
    if entry.is_doubtful:
        return "low confidence, so last in line for the budget"
    return "its section's share ran out"
