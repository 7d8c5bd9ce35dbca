"""Hold a session to its rules: stop a command, or keep a turn going, and say why.

Nothing here approves or rewrites a command, and any failure lets the session go on.
"""

import os

from memloop.base import replace
from memloop.hooks.call import Call
from memloop.hosts.base import command_in, printed
from memloop.index import Term
from memloop.model import Kind
from memloop.recall import notes
from memloop.recall.notes import Note
from memloop.rules import in_force, matching
from memloop.rules.judge import ABOUT_FILES, HEEDED, Judge, Rule, Tree
from memloop.rules.triggers import Cue
from memloop.state import EDITED, TURN, ProjectLog
from memloop.store import Store
from memloop.text import plain, shell
from memloop.text.speakers import CONTINUATION

_MOST_FOR_THE_TEAM = 5  # stops with none heeded, since anyone who can commit can write an entry
_MOST_BREACHES = 5
_INTRODUCTION = "A rule from the project's files:"
_RETRY = "memloop held this command back, so it did not run. Your next attempt will run."
_LAST_WORD = (
    "Put that right, or tell the user why the rule does not apply. You will not be asked again."
)

Broken = dict[Note, list[str]]


def before_command(call: Call) -> None:
    line, judge = shell.commands(command_in(call.payload)), _judge(call)
    stopped, this = call.session.last("stopped call"), call.text("tool_use_id")
    is_unaware = bool(stopped and this and call.transcript) and call.host.were_sent_together(
        call.transcript, stopped, this
    )
    cwd = os.path.realpath(call.text("cwd") or call.folder.start)
    broken = {
        note: judge.before_command(_rule(call, note), line, cwd, has_seen_the_stop=not is_unaware)
        for note in _about_line(call, line)
    }
    if reason := _stop(call, judge, broken, "held a command back"):
        call.session.note("stopped call", stopped if is_unaware else this)
        call.refusal = f"{reason}\n{_RETRY}"


def after_success(call: Call) -> None:
    line, (output, exit_code) = shell.commands(command_in(call.payload)), printed(call.payload)
    for note in _about_line(call, line):
        if not call.payload["tool_input"].get("run_in_background"):
            _judge(call).after_success(
                _rule(call, note), line, output, has_status=exit_code is not None
            )


def note_baseline(call: Call) -> None:
    found = in_force.having([call.store, *call.store.above()], Term.TRIGGERS, ABOUT_FILES)
    triggers = [trigger for note in found for trigger in note.entry.triggers]
    Tree(call.session, call.folder.top).note_baseline(triggers)


def before_finishing(call: Call) -> None:
    stores = _stores(call, call.session.values(EDITED, since=(TURN,)))
    has_gone_on = call.session.values("continued", since=(TURN,))
    is_continued, judge = bool(has_gone_on or call.payload.get("stop_hook_active")), _judge(call)
    broken = {
        note: judge.before_finishing(_rule(call, note), is_continued=is_continued)
        for note in in_force.having(stores, Term.TRIGGERS, (Cue.FINISHING, *ABOUT_FILES))
    }
    if reason := _stop(call, judge, broken, "kept the turn going"):
        call.session.note("continued")
        call.refusal = f"{CONTINUATION}, for a rule.\n{reason}\n{_LAST_WORD}"


def _stop(call: Call, judge: Judge, verdicts: Broken, what: str) -> str:
    """Count and word a stop. Past the limit on the team's, their rules are only given as a note."""
    log = ProjectLog(call.folder)
    for outcome, id in judge.outcomes:
        log.note(outcome, id)
        call.session.note(outcome)
    broken = {note: breaches for note, breaches in verdicts.items() if breaches}
    if not broken:
        return ""
    reason = _reason(call, broken)
    call.note_given(reason, [note.entry for note in broken])
    if not any(note.is_users_own for note in broken):
        if len(call.session.values("stopped by the team", since=(HEEDED,))) >= _MOST_FOR_THE_TEAM:
            call.context.append(reason)
            judge.withdraw_stops()
            return ""
        call.session.note("stopped by the team")
    for note in broken:
        log.note("stop", note.entry.id)
    rules = "; ".join(plain.inline(note.entry.statement, 100) for note in list(broken)[:3])
    call.messages.append(f"{what}, for the rule: {rules}")
    return reason


def _reason(call: Call, broken: Broken) -> str:
    from memloop.secrets.redact import scrub_record  # a line of code may hold a secret

    def how(note: Note) -> str:
        breaches, more = broken[note][:_MOST_BREACHES], len(broken[note][_MOST_BREACHES:])
        said = "; ".join(plain.inline(scrub_record(each[:2000]), 240) for each in breaches)
        return f"  Now: {said}{f'; and {more} more' if more else ''}.\n"

    return notes.worded(call.store, "", list(broken), after_each=how, introduction=_INTRODUCTION)


def _judge(call: Call) -> Judge:
    return Judge(call.session, Tree(call.session, call.folder.top), call.text("agent_id"))


def _rule(call: Call, note: Note) -> Rule:
    root = call.folder.top if note.store.folder.is_user else note.store.folder.project
    is_below = note.store not in [call.store, *call.store.above()]
    triggers = note.entry.triggers
    if note.entry.kind is Kind.SOURCE:  # its file may be for some paths only
        globs = tuple(note.store.index.facts[note.entry.file].text.split())
        triggers = tuple(replace(each, within=each.within or globs) for each in triggers)
    return Rule(note.entry.id, triggers, root, is_confined=is_below)


def _about_line(call: Call, line: list[shell.Command]) -> list[Note]:
    cwd = call.text("cwd") or call.folder.start
    places = [os.path.join(cwd, folder, "x") for folder in {command.folder for command in line}]
    return in_force.having(_stores(call, places), Term.COMMAND, matching.keys_of_line(line))


def _stores(call: Call, paths: list[str]) -> list[Store]:
    """List the memories that hold for these files: those of their packages too."""
    folders = {os.path.dirname(os.path.realpath(path)): path for path in paths}
    around = [s for path in folders.values() for s in call.store.around(os.path.realpath(path))]
    return [call.store, *around, *call.store.above()]
