"""SessionStart: create the memory on first use, inject the brief, and tell the user in one line."""

from __future__ import annotations

from memloop import libraries
from memloop.anchors.staleness import Staleness
from memloop.brief.compose import Brief
from memloop.disk import local, locate, sessions, spare
from memloop.hooks import background, carry_over
from memloop.hooks.call import Call
from memloop.index.freshness import Behind
from memloop.model import files
from memloop.text import plain

_SECONDS_FOR_RENAMES = 0.3


def handle(call: Call) -> None:
    call.host.prepare_session()
    is_new = not call.folder.exists
    if is_new and not locate.may_create_unasked(call.folder):
        return
    try:
        libraries.require("core")
    except libraries.MissingLibraries as error:
        _give_plain_text(call, error)
        return
    if is_new:
        _create(call)
    sessions.prune(call.folder)
    try:
        brief = _inject(call)
    except Behind:
        call.store.use_stand_in()
        brief = _inject(call)
        background.catch_up(call)
    else:
        Staleness(call.store, _SECONDS_FOR_RENAMES).follow_renames()
    call.messages.append(_summary(brief, is_new))
    call.messages += [problem.message for problem in call.store.problems()[:1]]
    warnings = [spare.advice(call.folder), local.tracking_warning(call.folder)]
    call.messages += [f"{warning}." for warning in warnings if warning]


def _give_plain_text(call: Call, error: libraries.MissingLibraries) -> None:
    from memloop.hooks.unaided import plain_memory

    call.give("brief", plain_memory(call, str(error)))
    call.messages.append(f"{error}.")


def _create(call: Call) -> None:
    from memloop.ops.init import init  # this loads the write path

    init(call.store)


def _inject(call: Call) -> Brief:
    budget = call.store.setting("brief_budget")
    carried = ""
    if call.text("source") == "compact":
        carried = carry_over.after_compaction(call, budget // 3)
    if carried:
        budget -= call.host.size(carried + "\n\n")
    brief = Brief(call.store, budget, size=call.host.size)
    if call.text("source") != "resume":
        call.session.note("emptied")
    call.give("brief", brief.text, brief.shown)
    if carried:
        call.give("carry-over", carried)
    return brief


def _summary(brief: Brief, is_new: bool) -> str:
    if is_new:
        return "created .claude/memory; /save keeps what matters from this session."
    if brief.is_empty:
        return "the memory is empty; /save keeps what matters from this session."
    summary = f"loaded {plain.count(len(brief.shown), 'entry')}"
    if brief.pinned:
        summary += f" and {files.PINNED}"
    if brief.omitted:
        summary += f"; {brief.omitted:,} more through /recall"
    return summary + "."
