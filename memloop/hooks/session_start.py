"""SessionStart: create the memory on first use, inject the brief, and tell the user in one line."""

from __future__ import annotations

import json

from memloop import libraries
from memloop.anchors.staleness import Staleness
from memloop.brief.compose import Basis, Brief
from memloop.brief.worth import Worth
from memloop.disk import local, locate, sessions, spare
from memloop.history import recent
from memloop.history.shelf import Shelf
from memloop.hooks import background, first_day, recording
from memloop.hooks.call import Call
from memloop.index.freshness import Behind
from memloop.model import files
from memloop.model.past import PastSession
from memloop.text import plain

_SECONDS_FOR_RENAMES = 0.3


def handle(call: Call) -> None:
    call.host.prepare_session()
    is_new = not call.folder.exists
    if is_new and not locate.may_create_unasked(call.folder):
        _give_users_part(call)
        return
    try:
        libraries.require("core")
    except libraries.MissingLibraries as error:
        _give_plain_text(call, error)
        return
    if is_new:
        _create(call)
    sessions.prune(call.folder)
    if call.text("source") == "fork":
        call.session.note("forked")
    shelf = Shelf(call.folder)
    recording.at_start(call, shelf)
    last_session = _last_session(call, shelf)
    try:
        brief = _inject(call, last_session)
    except Behind:
        call.store.use_stand_in()
        brief = _inject(call, last_session)
        background.catch_up(call)
    else:
        Staleness(call.store, _SECONDS_FOR_RENAMES).follow_renames()
    call.messages.insert(0, _summary(brief, is_new))
    first_day.welcome(call, shelf)
    call.messages += _needing_attention(brief)
    call.messages += [problem.message for problem in call.store.problems()[:1]]
    warnings = [spare.advice(call.folder), local.tracking_warning(call.folder)]
    call.messages += [f"{warning}." for warning in warnings if warning]


def _give_users_part(call: Call) -> None:
    if locate.user_folder(call.folder.start).exists:
        libraries.require("core")
        brief = Brief(call.store, call.store.setting("brief_budget"), size=call.host.size)
        if text := brief.users_part:
            call.give("brief", text)


def _give_plain_text(call: Call, error: libraries.MissingLibraries) -> None:
    from memloop.hooks.unaided import plain_memory

    call.give("brief", plain_memory(call, str(error)))
    call.messages.append(f"{error}.")


def _create(call: Call) -> None:
    from memloop.ops.init import init  # this loads the write path

    init(call.store)


def _last_session(call: Call, shelf: Shelf) -> PastSession | None:
    """A resumed session gets the one that it had, so that its brief is the same text."""
    source = call.text("source")
    if not call.store.uses_history or source == "fork":
        return None
    if source == "resume":
        return shelf.load("".join(call.session.values("handed")[-1:]))
    found = None if source == "compact" else recent.last_session(shelf, but=call.session.name)
    call.session.note("handed", found.id if found else "")
    return found


def _inject(call: Call, last_session: PastSession | None) -> Brief:
    budget = call.store.setting("brief_budget")
    carried = ""
    if call.text("source") == "compact":
        brief, carried = _after_compaction(call, budget)
    else:
        basis = _earlier_basis(call) if call.text("source") == "resume" else None
        brief = Brief(call.store, budget, (), call.host.size, last_session, basis)
    if call.text("source") != "resume":
        call.session.note("emptied")
    earned = brief.basis.worth
    call.session.note("basis", json.dumps([earned.on_branch, earned.used, brief.basis.overtaken]))
    call.give("brief", brief.text, brief.shown)
    if carried:
        call.give("carry-over", carried)
    return brief


def _earlier_basis(call: Call) -> Basis | None:
    """A host adds a resumed session's brief again, unless it is the very same text."""
    try:
        on_branch, used, overtaken = json.loads(call.session.values("basis")[-1])
    except (IndexError, ValueError):
        return None
    return Basis(Worth(on_branch, used), overtaken)


def _after_compaction(call: Call, budget: int) -> tuple[Brief, str]:
    """What is carried over gets a third of the budget, and then whatever the brief leaves."""
    from memloop.hooks.carry_over import CarryOver  # most starts have nothing to carry

    carry_over, size = CarryOver(call), call.host.size
    first_claim = carry_over.within(budget // 3)
    brief = Brief(call.store, budget - (size(first_claim) + 2 if first_claim else 0), size=size)
    return brief, carry_over.within(budget - size(brief.text) - 2)


def _summary(brief: Brief, is_new: bool) -> str:
    if is_new:
        return "created .claude/memory; /save keeps what matters from this session."
    if brief.is_empty:
        return "the memory is empty; /save keeps what matters from this session."
    summary = f"loaded {plain.count(len(brief.shown), 'entry')}"
    if brief.has_pinned_text:
        summary += f" and {files.PINNED}"
    if brief.topics:
        summary += " and the names of the topic files"
    if brief.hand_off:
        summary += " and the last session"
    if brief.omitted:
        summary += f"; {brief.omitted:,} more through /recall"
    return summary + "."


def _needing_attention(brief: Brief) -> list[str]:
    messages = []
    if brief.ending.due:
        messages.append(f"To review: {brief.ending.due} (/memloop:review).")
    if count := brief.standing_left_out:
        messages.append(f"{count} of the pinned entries and conventions did not fit the brief.")
    return messages
