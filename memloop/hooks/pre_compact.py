"""PreCompact: note that the brief is lost. It prints nothing, as the summariser would read that."""

from memloop.hooks.call import Call


def handle(call: Call) -> None:
    # Where there is a transcript, that tells whether an automatic one followed.
    if call.host.loses_the_brief and (not call.transcript or call.text("trigger") == "manual"):
        call.session.note("lost", "compact")
