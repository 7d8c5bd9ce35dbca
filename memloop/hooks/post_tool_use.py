"""PostToolUse: bring the entries about a file or a hidden failure, and capture edits."""

from __future__ import annotations

import os

from memloop.hooks import lost_brief, shortcuts
from memloop.hooks.call import Call
from memloop.hosts.base import failed_output, paths_in
from memloop.recall import file_notes, notes
from memloop.recall.notes import Note
from memloop.records import TYPE_CHECKING
from memloop.text import plain

if TYPE_CHECKING:
    pass

_SECONDS_BETWEEN_CAPTURES = 30
_MOST_FILES = 3
_MADE_STALE = (
    "Your edit has made these stale. When the work is done, `memloop confirm ID` each that is "
    "still true, and correct the others with `memloop save SECTION TEXT --supersedes ID`."
)


def handle(call: Call) -> None:
    lost_brief.give_again(call)
    tool = call.text("tool_name")
    if tool in call.host.shell_tools and (output := failed_output(call.payload)):
        from memloop.hooks import post_tool_use_failure

        post_tool_use_failure.explain(call, output)
        return
    paths = _paths(call)
    is_edit = tool in call.host.editing_tools
    for path in paths if is_edit else ():
        call.session.note("edited", path)
    if paths and is_edit and call.folder.checkout and call.store.setting("auto_capture"):
        _capture(call)
    for path in paths[:_MOST_FILES] if call.store.setting("file_notes") else ():
        found = file_notes.for_file(
            call.store, path, str(call.payload["tool_input"]).replace("\\n", " ")
        )
        _tell_of_stale(call, found, is_edit=is_edit)
        _give_notes(call, path, notes.unseen(found, call.seen()))
    shortcuts.renew_shortcut(call)


def _paths(call: Call) -> list[str]:
    """List the absolute paths that a tool read or wrote, of those in the repository."""
    paths = map(os.path.realpath, paths_in(call.payload, call.host))
    inside = [path for path in paths if path.startswith(os.path.join(call.folder.top, ""))]
    if call.text("tool_name") in call.host.shell_tools:
        return list(filter(os.path.isfile, inside))  # a command's other words look the same
    return inside


def _tell_of_stale(call: Call, found: list[Note], *, is_edit: bool) -> None:
    """Tell, once, of the entries that an edit has made stale. Reading shows which were before."""
    anchored = [note for note in notes.unseen(found, call.seen("stale")) if note.entry.anchors]
    if not anchored:
        return
    from memloop.anchors.marks import Marks
    from memloop.results import Result

    marks = {store: Marks(store) for store in {note.store for note in anchored}}
    current = [note for note in anchored if note.entry.is_current]
    stale = [note for note in current if marks[note.store].on(Result(note.entry)).stale]
    if stale:
        call.note_seen([note.entry for note in stale], "stale")
    if stale and is_edit:
        given = stale[: notes.AT_ONCE]
        text = notes.worded(call.store, "code that you have just changed", given, _MADE_STALE)
        call.give("stale", text, [note.entry for note in given])


def _give_notes(call: Call, path: str, found: list[Note]) -> None:
    if not found:
        return
    name = os.path.relpath(path, call.folder.project).replace(os.sep, "/")
    ending = ""
    if more := len(found[notes.AT_ONCE :]):
        at_least = "At least " if len(found) >= file_notes.MOST_FOR_A_FILE // 2 else ""
        ending = (
            f"{at_least}{plain.count(more, 'more note')} on this file: `memloop recall` its name."
        )
    given = found[: notes.AT_ONCE]
    call.give("file", notes.worded(call.store, name, given, ending), [note.entry for note in given])


def _capture(call: Call) -> None:
    """Start a capture, unless one has just run. Stop captures whatever this skips."""
    if not call.session.values("capturing", seconds=_SECONDS_BETWEEN_CAPTURES):
        call.session.note("capturing")
        call.start_job("capture")
