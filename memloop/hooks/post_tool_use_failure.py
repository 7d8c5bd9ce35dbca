"""PostToolUseFailure: bring the entries that explain a failing command."""

from __future__ import annotations

from memloop.hooks.call import Call
from memloop.recall import notes, reminders


def handle(call: Call) -> None:
    if call.text("tool_name") in call.host.shell_tools and not call.payload.get("is_interrupt"):
        explain(call, call.text("error"))


def explain(call: Call, output: str) -> None:
    if not call.store.setting("failure_notes"):
        return
    # An entry that asks to come with this error does so even if the brief had it.
    asking = notes.unseen(reminders.for_error(call.store, output), call.seen("triggered"))
    matching = notes.for_failure(call.store, output)
    if found := notes.unseen(asking + notes.unseen(matching, call.seen()), set())[: notes.AT_ONCE]:
        entries = [note.entry for note in found]
        call.note_seen(entries, "triggered")
        call.give("failure", notes.worded(call.store, "this failure", found), entries)
