"""Give the brief again, for a host that drops it and then starts no session."""

import os

from memloop.hooks.call import Call


def note_start(call: Call) -> None:
    """Note the transcript's size, as all that it holds so far came before this brief."""
    if call.host.loses_the_brief and (transcript := call.transcript):
        call.session.note("looked", str(os.path.getsize(transcript)))


def give_again(call: Call) -> None:
    if not call.host.loses_the_brief or call.text("agent_id"):
        return
    source = call.session.last("lost", since=("emptied",))
    if transcript := call.transcript:
        offset = int(call.session.last("looked") or 0)
        if not source and call.host.has_compacted(transcript, offset):
            source = "compact"
        note_start(call)
    if source:
        from memloop.hooks import briefing

        briefing.give_brief(call, source)
