"""Stop: record the turn, check it against the rules, start its capture, and warn of size."""

from memloop.hooks import recording, shortcuts
from memloop.hooks.call import Call
from memloop.rules.triggers import Cue
from memloop.state import EDITED, TURN
from memloop.store import size
from memloop.text import plain


def handle(call: Call) -> None:
    recording.at_end_of_turn(call)
    if call.session.values(EDITED, since=(TURN,)) and call.store.setting("command_notes"):
        _check_rules(call)
    if call.refusal:
        return
    call.session.note("turn ended")
    if call.session.values(EDITED, since=("captured",)) and call.store.setting("auto_capture"):
        call.session.note("captured")
        call.start_job("capture")
    if not call.session.has_told("size") and size.has_grown_past_limits(call.store):
        _warn_of_size(call)


def _check_rules(call: Call) -> None:
    known = shortcuts.current(call)
    paths = call.session.values(EDITED, since=(TURN,))
    has_rules = not {Cue.FINISHING, Cue.ADDING, Cue.EDITING}.isdisjoint(known.cues)
    if has_rules or any(map(known.is_in_a_package, set(paths))):
        from memloop.hooks import enforcing

        enforcing.before_finishing(call)
        call.messages += map(plain.one_line, call.context)  # here, context would continue the turn
        call.context.clear()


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
