"""PreCompact: note the compaction. It prints nothing, as its output would reach the summariser."""

from memloop.hooks.call import Call


def handle(call: Call) -> None:
    if call.host.loses_the_brief:
        if call.transcript and call.text("trigger") != "manual":
            return  # the transcript will tell whether one followed
        call.session.note("lost", "compact")
    call.session.note("compaction", call.text("trigger"))
