"""UserPromptSubmit: count turns, keep the user's words, and bring what the prompt names."""

import time

from memloop.hooks import lost_brief, news, recording, shortcuts
from memloop.hooks.call import Call
from memloop.rules.triggers import Cue
from memloop.state import EDITED, TURN, ProjectLog
from memloop.text.speakers import CONTINUATION, Speaker, heard, is_steering

_NUDGE = (
    "memloop: {} turns have passed with nothing saved. If the user corrected you or said how they "
    "work, `memloop save Conventions TEXT --personal` keeps it. Skip what the code or commit says."
)
_PERMISSIONS = (
    "the model was reminded to save. If it asks for permission, `memloop setup permissions` stops "
    "that; `memloop config nudge off` stops the reminders."
)
_MAX_KEPT = 3000


def handle(call: Call) -> None:
    message = heard(call.text("prompt"))
    is_person = message.speaker is Speaker.PERSON
    if call.store.attempt == 1:  # a damaged index makes this run again
        recording.at_prompt(call)
        if is_person:
            _count_turn(call)
        if not call.text("prompt").startswith((CONTINUATION, "<hook_prompt")):
            _begin_turn(call)
    lost_brief.give_again(call)
    news.give(call, shortcuts.current(call).conventions)
    if is_steering(message.text):  # the commonest prompt, for which nothing more is loaded
        return
    if is_person and call.store.setting("keep_instructions"):
        _keep_words(call, message.text)
    if message.speaker in (Speaker.PERSON, Speaker.COMMAND) and call.store.uses_history:
        _give_cue(call, message.text)
    if is_person or message.speaker is Speaker.PLAN:
        _give_notes(call, message.text)
        _point_to_sessions(call, message.text)


def _begin_turn(call: Call) -> None:
    """Note how things stand, so that the session's work can be told from the person's."""
    # What an interrupted turn added has not been checked yet, so its baseline stays.
    is_unchecked = call.session.values(EDITED, since=("turn ended",))
    call.session.note(TURN, str(time.time()))
    if not is_unchecked and not {Cue.ADDING, Cue.EDITING}.isdisjoint(shortcuts.current(call).cues):
        from memloop.hooks import enforcing

        enforcing.note_baseline(call)


def _give_cue(call: Call, prompt: str) -> None:
    from memloop.recall import past

    if found := past.cue_for(call.store, prompt, call.session.name):
        call.give(past.cue_text(found))


def _point_to_sessions(call: Call, prompt: str) -> None:
    from memloop.recall import past

    if not past.is_worth_a_search(prompt) or not call.store.uses_history:
        return
    notes = ",".join([call.session.last("handed"), *call.session.values("pointed")])
    known = notes.split(",")
    found = past.sessions_matching(call.folder, prompt, call.session.name)
    if new := [session for session in found if session.id not in known]:
        call.session.note("pointed", ",".join(session.id for session in new))
        call.give(past.pointer_text(new))


def _give_notes(call: Call, prompt: str) -> None:
    from memloop.recall import notes

    if found := notes.unseen(notes.for_prompt(call.store, prompt), call.seen()):
        call.give(notes.worded(call.store, "this prompt", found), [note.entry for note in found])


def _count_turn(call: Call) -> None:
    call.session.note("turn")
    turns = len(call.session.values("turn", since=("saved", "nudged")))
    if call.store.setting("nudge") and turns >= call.store.setting("nudge_every"):
        call.session.note("nudged")
        call.give(_NUDGE.format(turns))
        if call.host.allow_rules and ProjectLog(call.folder).first_time("permissions"):
            call.messages.append(_PERMISSIONS)


def _keep_words(call: Call, prompt: str) -> None:
    from memloop.secrets.private import without_private
    from memloop.secrets.redact import scrub_record
    from memloop.text import prompts

    known = call.session.values("instruction")
    if len(known) < _MAX_KEPT:
        typed = scrub_record(prompts.typed_part(without_private(prompt)))
        for sentence in prompts.typed_sentences(typed):
            if [sentence] != known[-1:]:
                call.session.note("instruction", sentence)
