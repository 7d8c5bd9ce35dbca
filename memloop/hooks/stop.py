"""Stop: finish the turn's capture, and warn once about size. It never compresses or blocks."""

from __future__ import annotations

from memloop.brief.size import over_limits
from memloop.hooks import background
from memloop.hooks.call import Call

_SECONDS_FOR_CAPTURE = 5


def handle(call: Call) -> None:
    if call.session.values("edited", since=("captured",)) and call.store.setting("auto_capture"):
        call.session.note("captured")
        background.start(call, "capture", wait=_SECONDS_FOR_CAPTURE)
    if "size" not in call.session.values("told") and (warnings := over_limits(call.store)):
        call.tell_once("size", f"{warnings[0]} /compress moves older entries to the archive.")
