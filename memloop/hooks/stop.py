"""Stop: finish the turn's capture, and warn once about size. It never compresses and never blocks."""

from __future__ import annotations

from memloop.hooks.call import Call
from memloop.ops.limits import over_limits

_SECONDS_FOR_CAPTURE = 5


def handle(call: Call) -> None:
    if call.session.values("edited", since=("captured",)) and call.store.setting("auto_capture"):
        from memloop.hooks import background

        call.session.note("captured")
        background.start(call, "capture", wait=_SECONDS_FOR_CAPTURE)
    if "size" not in call.session.values("told") and (over := over_limits(call.store)):
        call.tell_once("size", f"{over[0]} /compress moves older entries to the archive.")
