"""PostToolUse: bring the entries about a file or a hidden failure, and capture edits."""

import os
import re
from collections.abc import Iterable

from memloop import git, state
from memloop.disk import fs
from memloop.hooks import lost_brief, shortcuts
from memloop.hooks.call import Call
from memloop.hosts.base import command_in, failed_output, paths_in, printed
from memloop.places.checkout import arrived_since
from memloop.places.folder import RELATIVE
from memloop.recall import notes
from memloop.recall.notes import Note
from memloop.state import EDITED, TURN
from memloop.text import dates, plain

_SECONDS_BETWEEN_CAPTURES = 30
_MOST_FILES = 3
_MOST_COMPARED = 50  # each starts git
_MADE_STALE = (
    "Your edit has made these stale. When the work is done, `memloop confirm ID` each that is "
    "still true, and correct the others with `memloop save SECTION TEXT --supersedes ID`."
)


def handle(call: Call) -> None:
    lost_brief.give_again(call)
    known = shortcuts.current(call)
    is_shell = call.text("tool_name") in call.host.shell_tools
    edited = note_edits(call)
    if is_shell and "memloop" in command_in(call.payload):
        _tell_of_saves(call)
    if is_shell and (output := failed_output(call.payload, known.errors)):
        explain_failure(call, output)
        return
    if is_shell and (known.commands or "cd " in command_in(call.payload)):
        from memloop.hooks import enforcing

        enforcing.after_success(call)
    named = paths_in(call.payload, call.host)
    read = _inside(call, filter(os.path.isfile, named) if is_shell else named)
    for path in (edited or read)[:_MOST_FILES] if call.store.setting("file_notes") else ():
        in_hand = str(call.payload["tool_input"]).replace("\\n", " ")
        found = notes.for_file(call.store, path, in_hand)
        _tell_of_stale(call, found, is_edit=bool(edited))
        _give_notes(call, path, notes.unseen(found, call.seen()))


def note_edits(call: Call) -> list[str]:
    """Note the files that a call has changed, and list them."""
    tool = call.text("tool_name")
    paths = paths_in(call.payload, call.host) if tool in call.host.editing_tools else []
    paths = _inside(call, _changed_by_command(call) if tool in call.host.shell_tools else paths)
    for path in paths:
        call.session.note(EDITED, path)
        call.session.note(f"left {path}", fs.signature(path))
    if paths and call.folder.checkout and call.store.setting("auto_capture"):
        _capture(call)
    return paths


def _tell_of_saves(call: Call) -> None:
    """Show the user what the agent has saved, since the host shows only that a command ran."""
    printed_ids = re.findall(r"(?m)^Saved (\w+) in ", printed(call.payload)[0][:20_000])
    ids = [*call.session.written(seconds=60), *printed_ids]
    owners = {id: call.store.holding(id) for id in ids[-50:] if call.session.first_time(id)}
    saved = [(entry, store) for id, store in owners.items() if (entry := store.index.exact(id))]
    if saved:
        entry, store = saved[-1]
        more = f", and {len(saved) - 1} more" if saved[1:] else ""
        undo = "memloop undo" + " --user" * store.folder.is_user
        said = plain.inline(entry.statement, 120)
        call.messages.append(f"Remembered: “{said}”{more}. `{undo}` takes it back.")


def _changed_by_command(call: Call) -> list[str]:
    from memloop.rules import work
    from memloop.text import shell

    text, cwd = command_in(call.payload), call.text("cwd") or call.folder.start
    line = shell.commands(text)
    if not any(map(work.may_write, line)):
        return []
    began = float(call.session.last(TURN) or dates.seconds(call.session.began or dates.now()) - 1)
    only_read = [word for each in line if not work.may_write(each) for word in each.words]
    named = work.named_in(text, cwd, began, only_read)
    fresh = [path for path in named if call.session.last(f"left {path}") != fs.signature(path)]
    others = state.recent_sessions(call.folder, 5) if fresh else []
    theirs = [p for p in fresh for log in others if log.last(f"left {p}") == fs.signature(p)]
    # What git itself has just written is new by its time, but is nobody's edit.
    if fresh and call.folder.checkout and (commit := arrived_since(call.folder.checkout, began)):
        as_brought = {
            p: git.file_at(os.path.dirname(p), commit, os.path.basename(p))
            for p in fresh[:_MOST_COMPARED]
        }
        theirs += [path for path, data in as_brought.items() if data == fs.read_bytes(path)]
    return [path for path in fresh if path not in theirs] + work.removed_by(line, cwd)


def explain_failure(call: Call, output: str) -> None:
    from memloop.rules import in_force

    if not call.store.setting("failure_notes"):
        return
    # An entry that asks to come with this error does so even if the brief had it.
    asking = notes.unseen(in_force.for_error(call.store, output), call.seen("triggered"))
    matching = notes.for_failure(call.store, output)
    if found := notes.unseen(asking + notes.unseen(matching, call.seen()), set())[: notes.AT_ONCE]:
        entries = [note.entry for note in found]
        call.note_seen(entries, "triggered")
        call.give(notes.worded(call.store, "this failure", found), entries)


def _inside(call: Call, paths: Iterable[str]) -> list[str]:
    """Keep the paths that are in the repository, and are not git's or the memory's own."""
    top, own = (
        os.path.join(call.folder.top, ""),
        (os.path.join(RELATIVE, ""), os.path.join(".git", "")),
    )
    real = (path for path in map(os.path.realpath, paths) if path.startswith(top))
    return [path for path in real if not any(os.sep + name in path[len(top) - 1 :] for name in own)]


def _tell_of_stale(call: Call, found: list[Note], *, is_edit: bool) -> None:
    """Tell, once, of the entries that an edit has made stale. Reading shows which were before."""
    anchored = [note for note in notes.unseen(found, call.seen("stale")) if note.entry.anchors]
    if not anchored:
        return
    from memloop.anchors.staleness import Marks
    from memloop.model import Result

    marks = {store: Marks(store) for store in {note.store for note in anchored}}
    current = [note for note in anchored if note.entry.is_current]
    stale = [note for note in current if marks[note.store].on(Result(note.entry)).stale]
    if stale:
        call.note_seen([note.entry for note in stale], "stale")
    if stale and is_edit:
        given = stale[: notes.AT_ONCE]
        text = notes.worded(call.store, "code that you have just changed", given, _MADE_STALE)
        call.give(text, [note.entry for note in given])


def _give_notes(call: Call, path: str, found: list[Note]) -> None:
    if not found:
        return
    name = os.path.relpath(path, call.folder.project).replace(os.sep, "/")
    ending = ""
    if more := len(found[notes.AT_ONCE :]):
        at_least = "At least " if len(found) >= notes.MOST_FOR_A_FILE // 2 else ""
        ending = (
            f"{at_least}{plain.count(more, 'more note')} on this file: `memloop recall` its name."
        )
    given = found[: notes.AT_ONCE]
    call.give(notes.worded(call.store, name, given, ending), [note.entry for note in given])


def _capture(call: Call) -> None:
    """Start a capture, unless one has just run. Stop captures whatever this skips."""
    if not call.session.values("capturing", seconds=_SECONDS_BETWEEN_CAPTURES):
        call.session.note("capturing")
        call.start_job("capture")
