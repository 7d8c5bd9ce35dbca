"""Stop: record the turn, finish its capture, and warn once about size. It never blocks."""

from __future__ import annotations

from memloop.brief.size import over_limits
from memloop.hooks import background, recording
from memloop.hooks.call import Call

_SECONDS_FOR_CAPTURE = 5


def handle(call: Call) -> None:
    recording.at_end_of_turn(call)
    if call.session.values("edited", since=("captured",)) and call.store.setting("auto_capture"):
        call.session.note("captured")
        background.start(call, "capture", wait=_SECONDS_FOR_CAPTURE)
    if "size" not in call.session.values("told") and (warnings := over_limits(call.store)):
        call.tell_once("size", f"{warnings[0]} /compress moves older entries to the archive.")
