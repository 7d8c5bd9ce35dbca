"""Stop: record the turn, start its last capture, and warn once about size. It never blocks."""

from __future__ import annotations

from memloop.hooks import recording
from memloop.hooks.call import Call
from memloop.store import size


def handle(call: Call) -> None:
    recording.at_end_of_turn(call)
    if call.session.values("edited", since=("captured",)) and call.store.setting("auto_capture"):
        call.session.note("captured")
        call.start_job("capture")
    if not call.session.has_told("size") and size.has_grown_past_limits(call.store):
        _warn_of_size(call)


def _warn_of_size(call: Call) -> None:
    """Warn of the memory's size, if /compress would help. `status` tells of the rest."""
    from memloop.ops import compress

    store = call.store
    warnings = []
    if size.memory_warnings(store) and compress.can_fit(store):
        warnings = size.memory_warnings(store)
    elif size.log_warnings(store) and compress.old_checkpoints(store):
        warnings = size.log_warnings(store)
    if warnings:
        warnings = [f"{warnings[0]} /compress moves the least useful to the archive."]
    warnings += size.branch_file_warnings(store)
    if warnings and call.session.first_time("size"):
        call.messages += warnings
