"""PreCompact: note the compaction. It prints nothing, as its output would reach the summariser."""

from __future__ import annotations

from memloop.hooks import lost_brief
from memloop.hooks.call import Call


def handle(call: Call) -> None:
    if lost_brief.note_compaction(call):
        call.session.note("compaction", call.text("trigger"))
