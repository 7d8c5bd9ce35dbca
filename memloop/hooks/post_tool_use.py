"""PostToolUse: bring the entries about a file, and capture edits."""

from __future__ import annotations

import os

from memloop.brief import notes
from memloop.hooks import background
from memloop.hooks.call import Call

_SECONDS_BETWEEN_CAPTURES = 30


def handle(call: Call) -> None:
    path = _path(call)
    if not path:
        return
    is_edit = call.text("tool_name") in call.host.editing_tools
    if is_edit and call.folder.checkout and call.store.setting("auto_capture"):
        _capture(call)
    if call.store.setting("file_notes"):
        found = notes.unseen(notes.for_file(call.store, path), call.seen())
        if found:
            call.give("file", notes.worded(call.store, path, found), found)


def _path(call: Call) -> str | None:
    given = call.payload.get("tool_input")
    if not isinstance(given, dict):
        return None
    typed = given.get("file_path") or given.get("notebook_path")
    if not isinstance(typed, str) or not typed.isprintable():
        return None
    return call.folder.relative(os.path.join(call.text("cwd"), typed))


def _capture(call: Call) -> None:
    call.session.note("edited")  # Stop captures whatever the interval made this skip
    if not call.session.values("capturing", seconds=_SECONDS_BETWEEN_CAPTURES):
        call.session.note("capturing")
        background.start(call, "capture")
