"""PreCompact: note the compaction. It prints nothing, as its output would reach the summariser."""

from __future__ import annotations

from memloop.hooks.call import Call


def handle(call: Call) -> None:
    if call.store.setting("note_compactions"):
        call.session.note("compaction", call.text("trigger"))
