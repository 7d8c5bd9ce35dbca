"""SubagentStart: a subagent gets none of the session's context, so it is given a short brief."""

from __future__ import annotations

from memloop.hooks.call import Call
from memloop.index.freshness import Behind
from memloop.ops.briefing import for_subagent


def handle(call: Call) -> None:
    if not call.store.setting("subagent_brief"):
        return
    try:
        brief = for_subagent(call.store)
    except Behind:
        call.store.use_hot_layer()
        brief = for_subagent(call.store)
    if brief.shown or brief.pinned:
        call.give("subagent", brief.text, [entry.id for entry in brief.shown] if call.text("agent_id") else [])
