"""PostToolUseFailure: bring the entries that explain a failing command."""

from __future__ import annotations

from memloop.hooks.call import Call
from memloop.recall import notes
from memloop.text import failures


def handle(call: Call) -> None:
    if call.text("tool_name") in call.host.shell_tools and not call.payload.get("is_interrupt"):
        explain(call, call.text("error"))


def explain(call: Call, output: str) -> None:
    if not call.store.setting("failure_notes"):
        return
    matches = notes.for_failure(call.store, failures.telling_part(output))
    if found := notes.unseen(matches, call.seen()):
        call.give("failure", notes.worded("this failure", found), [n.entry for n in found])
