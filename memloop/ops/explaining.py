"""Say why each entry is in the brief or out of it."""

from __future__ import annotations

from typing import Any

from memloop.format import names
from memloop.format.entry import Entry
from memloop.ops.briefing import Brief, compose
from memloop.store.store import Store
from memloop.text import plain

_NEVER_IN = {
    "checkpoint": "checkpoints are searched, not injected",
    "topic": "topic files are searched, not injected",
    "change": "not among the most recent changes",
    "pinned": "PINNED.md was cut to fit",
}


def summary(brief: Brief) -> dict[str, Any]:
    parts = {names.PINNED_SECTION: brief.pinned, **{lane.title: lane.text for lane in brief.lanes}}
    parts[names.CHANGES_SECTION] = brief.changes
    return {
        "text": brief.text,
        "budget": brief.budget,
        "used": plain.units(brief.text),
        "shown": len(brief.shown),
        "omitted": brief.omitted,
        "sections": {name: plain.units(text) for name, text in parts.items() if text},
    }


def explain(store: Store, budget: int | None = None) -> dict[str, Any]:
    """The brief's figures, and every entry of the hot layer with `included` and `why`."""
    brief = compose(store, budget)
    shown = {entry.id: "fits" for entry in brief.shown}
    shown.update({entry.id: "shortened to fit" for lane in brief.lanes for entry in lane.shortened})
    rows = []
    for entry in store.index.select("state = 'live' OR standing = 'expired'"):
        if entry.kind == "pinned" and plain.for_model(entry.text).partition("\n")[0] in brief.pinned:
            shown[entry.id] = "pinned"
        elif entry.kind == "change" and f"[{entry.id}]" in brief.changes:
            shown[entry.id] = "a recent change"
        why = shown.get(entry.id) or _why_out(store, entry)
        rows.append({**entry.to_dict(), "included": entry.id in shown, "why": why})
    return {**summary(brief), "entries": sorted(rows, key=lambda row: not row["included"])}


def _why_out(store: Store, entry: Entry) -> str:
    if entry.status == "expired":
        return f"expired after {entry.expires}"
    if entry.kind in _NEVER_IN:
        return _NEVER_IN[entry.kind]
    if entry.section == names.STATE_SECTION and entry.branch not in ("", store.folder.line_of_work):
        return f"belongs to the branch {entry.branch}"
    return "low confidence, so last in line for the budget" if entry.is_doubtful else "its section's share ran out"
