"""PreToolUse: stop a command once, to give the entries that ask to come before it.

It never approves or rewrites a command, and any failure here lets the command go on.
"""

from __future__ import annotations

from memloop.hooks import shortcuts
from memloop.hooks.call import Call
from memloop.hosts.base import command_in
from memloop.recall import notes, reminders
from memloop.recall.notes import Note
from memloop.text import plain, shell

_MOST_FOR_THE_TEAM = 5  # stops in a session, since anyone who can commit can write an entry
_RETRY = (
    "memloop held this command back, once, to give you the note below. It did not run. "
    "Take the note into account, and run the command again: a retry will run."
)


def handle(call: Call) -> None:
    shortcuts.renew_shortcut(call)
    if not call.host.can_stop_commands or not call.store.setting("command_notes"):
        return
    line = command_in(call.payload)
    found = notes.unseen(reminders.for_command(call.store, line), call.seen("stopped"))
    if len(call.session.values("stopped by the team")) >= _MOST_FOR_THE_TEAM:
        found = [note for note in found if note.is_users_own]
    if found:
        _stop(call, line, found)


def _stop(call: Call, line: str, found: list[Note]) -> None:
    given = found[: notes.AT_ONCE]
    others = [note.entry.id for note in found[notes.AT_ONCE :]]
    ending = f"More, which `memloop show ID` gives: {' '.join(others[:20])}" if others else ""
    reason = f"{_RETRY}\n{notes.worded(call.store, 'this command', given, ending)}"
    # Unless this is on record, the retry would be stopped too.
    if not call.note_seen([note.entry for note in found], "stopped"):
        return
    if not all(note.is_users_own for note in found):
        call.session.note("stopped by the team")
    call.note_given("command", reason, [note.entry for note in given])
    entry = given[0].entry
    trigger = reminders.stopping_trigger(entry, shell.commands(line))
    command = plain.inline(trigger.text if trigger else "", 60)
    call.messages.append(
        f"held back `{command}` once, for the note {entry.id}: {plain.inline(entry.statement, 100)}"
    )
    call.refusal = reason
