"""UserPromptSubmit: count turns, keep standing instructions, and bring the entries that the prompt names."""

from __future__ import annotations

from memloop.hooks.call import Call
from memloop.ops import unasked
from memloop.text import instructions

_NUDGE = (
    "memloop: {} turns have passed with nothing saved. If this work produced a decision, a root cause, a dead "
    "end or a stated preference, `memloop save SECTION TEXT` or `memloop checkpoint TITLE BODY` keeps it."
)
_MAX_KEPT = 200


def handle(call: Call) -> None:
    prompt = call.text("prompt").strip()
    if call.store.attempt == 1:  # a damaged index makes this run again
        _count_turn(call)
    first = prompt.partition(" ")[0]
    if not prompt or (first.startswith("/") and "/" not in first[1:]):
        return
    if call.store.setting("keep_instructions"):
        _keep_instructions(call, prompt)
    if found := unasked.for_prompt(call.store, prompt, call.seen):
        call.give("prompt", unasked.worded(call.store, "names in this prompt", found), [e.id for e in found])


def _count_turn(call: Call) -> None:
    call.session.note("turn")
    turns = len(call.session.values("turn", since=("saved", "nudged")))
    if call.store.setting("nudge") and turns >= call.store.setting("nudge_every"):
        call.session.note("nudged")
        call.give("nudge", _NUDGE.format(turns))


def _keep_instructions(call: Call, prompt: str) -> None:
    known = call.session.values("instruction")
    for sentence in instructions.standing_instructions(prompt) if len(known) < _MAX_KEPT else []:
        from memloop.text.redact import scrub

        if (sentence := scrub(sentence)) not in known[-5:]:
            call.session.note("instruction", sentence)
