"""SubagentStart: a subagent gets none of the session's context, so it is given a short brief."""

from memloop.hooks.call import Call
from memloop.recall.brief import for_subagent


def handle(call: Call) -> None:
    if not call.store.setting("subagent_brief"):
        return
    brief = for_subagent(call.store, call.host)
    if brief.shown or brief.has_pinned_text:
        # With no id for the subagent, these would count as seen by the main agent.
        call.give(brief.text, brief.given_whole if call.text("agent_id") else [])
