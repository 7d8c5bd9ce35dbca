"""Give the model the brief, as a session starts, is resumed or has been compacted."""

from __future__ import annotations

import json

from memloop import libraries
from memloop.base import TYPE_CHECKING
from memloop.history import History
from memloop.hooks import news
from memloop.hooks.call import Call
from memloop.hosts import transcripts
from memloop.model import Said
from memloop.model.schema import MIN_BRIEF
from memloop.recall import hand_off
from memloop.recall.brief import Brief, OutsideFacts
from memloop.recall.hand_off import HandOff

if TYPE_CHECKING:
    from memloop.recall.carry_over import CarryOver


def give_brief(call: Call, source: str, history: History | None = None) -> Brief:
    last_session = _last_session(call, source, history or History(call.folder))
    return _give(call, source, last_session)


def _last_session(call: Call, source: str, history: History) -> HandOff | None:
    """Choose the session to hand on. A resumed one gets the same again, so its brief is too."""
    if not call.store.uses_history or source == "fork":
        return None
    if source == "resume":
        session = history.load(call.session.last("handed"))
        was_running = session is not None and call.session.last("still running") == session.id
        return HandOff(session, was_running) if session else None
    found = None if source == "compact" else hand_off.choose(history, but=call.session.name)
    call.session.note("handed", found.session.id if found else "")
    if found and found.is_running:
        call.session.note("still running", found.session.id)
    return found


def _give(call: Call, source: str, last_session: HandOff | None) -> Brief:
    budget = call.store.setting("brief_budget")
    how_to_run = "" if call.host.puts_memloop_on_path else _how_to_run()
    if how_to_run:
        budget = max(budget - call.host.size(how_to_run) - 2, MIN_BRIEF)
    carried = ""
    if source == "compact":
        brief, carried = _after_compaction(call, budget)
    else:
        outside = _earlier_outside_facts(call) if source == "resume" else None
        brief = Brief(call.store, budget, call.host, (), last_session, outside)
    if source != "resume":
        call.session.note("emptied")
    call.session.note("basis", json.dumps(vars(brief.outside)))
    call.give(brief.text, brief.given_whole)
    news.note_known(call, [entry for part in brief.parts for _, entry in part.standing])
    if how_to_run:
        call.context.append(how_to_run)
    if carried:
        call.give(carried)
    return brief


def _how_to_run() -> str:
    """Say how to run memloop, if it is not on the PATH, as in a clone that was only set up."""
    import os
    import shlex

    names = ("memloop.cmd", "memloop.exe") if os.name == "nt" else ("memloop",)
    if any(os.path.isfile(os.path.join(p, name)) for p in os.get_exec_path() for name in names):
        return ""
    words = libraries.lasting_command()
    command = ("& " if os.name == "nt" else "") + shlex.join(words)
    return f"`memloop` is not on the PATH here. Use its MCP tools, or in its place: {command}"


def _earlier_outside_facts(call: Call) -> OutsideFacts | None:
    """Recall what the last brief went by, as a host repeats a resumed brief that differs."""
    try:
        return OutsideFacts(**json.loads(call.session.last("basis")))
    except (TypeError, ValueError):
        return None


def _after_compaction(call: Call, budget: int) -> tuple[Brief, str]:
    """Make the brief and the carry-over, which gets a third of the budget and what is left."""
    carry_over, size = carry_over_for(call), call.host.size
    first_claim = carry_over.within(budget // 3)
    brief = Brief(call.store, budget - (size(first_claim) + 2 if first_claim else 0), call.host)
    return brief, carry_over.within(budget - size(brief.text) - 2)


def carry_over_for(call: Call) -> CarryOver:
    from memloop.recall.carry_over import CarryOver  # most starts have nothing to carry

    return CarryOver(call.store, call.session, call.host.size, *_from_the_transcript(call))


def _from_the_transcript(call: Call) -> tuple[list[str], list[str]]:
    """Read what no hook could know: a fork's earlier prompts, and those that were not typed."""
    from memloop.secrets.redact import scrub_record

    if call.host.name not in transcripts.HOSTS or not call.transcript:
        return [], []
    reader = transcripts.reader_of(call.host.name)(call.transcript)
    reader.read()
    typed = [passage.text for passage in reader.passages if passage.kind is Said.PROMPT]
    inherited = typed if call.session.values("forked") else []
    not_typed = [text for text in reader.not_typed if text not in typed]
    return list(map(scrub_record, inherited)), list(map(scrub_record, not_typed))
