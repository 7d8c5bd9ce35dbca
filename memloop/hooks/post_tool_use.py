"""PostToolUse: bring the entries about a file, and capture edits. It runs often, so it loads little."""

from __future__ import annotations

import os

from memloop.hooks.call import Call
from memloop.ops import unasked

_EDITING = ("Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace")
_SECONDS_BETWEEN_CAPTURES = 30


def handle(call: Call) -> None:
    given = call.payload.get("tool_input")
    typed = given.get("file_path") or given.get("notebook_path") if isinstance(given, dict) else None
    if not isinstance(typed, str) or not typed.isprintable():
        return
    path = call.folder.relative(os.path.join(call.text("cwd"), typed))
    if not path:
        return
    if call.text("tool_name") in _EDITING and call.folder.checkout and call.store.setting("auto_capture"):
        _capture(call)
    if call.store.setting("file_notes") and (found := unasked.for_file(call.store, path, call.seen)):
        call.give("file", unasked.worded(call.store, path, found), [entry.id for entry in found])


def _capture(call: Call) -> None:
    call.session.note("edited")  # Stop captures whatever the interval made this skip
    if not call.session.values("capturing", seconds=_SECONDS_BETWEEN_CAPTURES):
        from memloop.hooks import background

        call.session.note("capturing")
        background.start(call, "capture")
