"""Give the brief's figures, and say why each entry is in it or out of it."""

from __future__ import annotations

from typing import Any

from memloop.brief import hand_off, topics
from memloop.brief.compose import Brief, compose
from memloop.brief.source import Source
from memloop.index.filter import EVERYTHING
from memloop.model.entry import CURRENT, Entry, Kind, Status
from memloop.model.sections import FIXED_NAMES, Role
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
    Kind.CHANGE: "not among the most recent changes",
    Kind.PINNED: "PINNED.md was cut to fit",
}


def summary(brief: Brief) -> dict[str, Any]:
    text = brief.text
    parts = {FIXED_NAMES[Role.PINNED]: "".join(source.pinned for source in brief.sources)}
    for share in (share for source in brief.sources for share in source.shares):
        parts[share.title] = parts.get(share.title, "") + share.text
    parts[FIXED_NAMES[Role.CHANGES]] = brief.changes
    parts[topics.TITLE] = brief.topics
    parts[hand_off.TITLE] = brief.hand_off
    return {
        "text": text,
        "budget": brief.budget,
        "used": plain.units(text),
        "shown": len(brief.shown),
        "omitted": brief.omitted,
        "sections": {name: plain.units(text) for name, text in parts.items() if text},
    }


def explain(
    store: Store, budget: int | None = None, *, with_history: bool = True
) -> dict[str, Any]:
    """The summary, and every current or expired entry with `included` and `why`."""
    brief = compose(store, budget, with_history=with_history)
    rows = [row for source in brief.sources for row in _rows(brief, source)]
    rows.sort(key=lambda row: not row["included"])
    return {**summary(brief), "entries": rows}


def _rows(brief: Brief, source: Source) -> list[dict[str, Any]]:
    reasons = {entry.id: _why_in(brief, entry) for entry in source.shown}
    for entry in (entry for share in source.shares for entry in share.shortened):
        reasons[entry.id] = f"{reasons[entry.id]}; {SHORTENED}".removeprefix(f"{_FITS}; ")
    rows = []
    store = source.store
    for entry in store.index.select(replace(EVERYTHING, statuses=(*CURRENT, Status.EXPIRED))):
        why_in = reasons.get(entry.id) or _why_in_a_block(brief, source, entry)
        result = source.wording.marks.on(Result(entry, why=why_in or _why_out(store, entry)))
        rows.append({**result.to_json(), "included": bool(why_in)})
    return rows


def _why_in(brief: Brief, entry: Entry) -> str:
    if entry.is_standing:
        return "pinned" if entry.is_pinned else "a convention"
    earned = brief.basis.worth
    otherwise = "among the newest" if brief.omitted else _FITS
    return earned.on_branch.get(entry.id) or earned.used.get(entry.id) or otherwise


def _why_in_a_block(brief: Brief, source: Source, entry: Entry) -> str:
    if entry.kind is Kind.PINNED and _is_whole_in(source.pinned, entry):
        return "pinned"
    if entry.kind is Kind.CHANGE and f"[{entry.id}]" in brief.changes:
        return "a recent change"
    if entry.is_lead and any(e in source.shown for e in introduced_by(source.store.index, entry)):
        return "it introduces entries that are in"
    return ""


def _is_whole_in(pinned: str, entry: Entry) -> bool:
    return f" {plain.one_line(plain.for_model(entry.text))} " in f" {plain.one_line(pinned)} "


def _why_out(store: Store, entry: Entry) -> str:
    if entry.status is Status.EXPIRED:
        return f"expired after {entry.expires}"
    if entry.kind in _WHY_KIND_IS_OUT:
        return _WHY_KIND_IS_OUT[entry.kind]
    if entry.role is Role.STATE and entry.branch not in ("", store.folder.line_of_work):
        return f"belongs to the branch {entry.branch}"
    if entry.is_standing:
        return "the pinned entries and conventions alone are over the budget"
    if entry.is_doubtful:
        return "low confidence, so last in line for the budget"
    return "its section's share ran out"
