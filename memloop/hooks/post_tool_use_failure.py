"""PostToolUseFailure: bring the entries that explain a failing command."""

from memloop.hooks.call import Call
from memloop.hooks.post_tool_use import explain_failure, note_edits


def handle(call: Call) -> None:
    if call.text("tool_name") in call.host.shell_tools:
        note_edits(call)  # it may have written a file before it failed
        if not call.payload.get("is_interrupt"):
            explain_failure(call, call.text("error"))
