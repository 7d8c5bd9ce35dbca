"""What a compaction's summary tends to drop: the user's standing instructions and the session's checkpoints."""

from __future__ import annotations

from memloop.hooks.call import Call
from memloop.ops.budget import Budget, Lane
from memloop.ops.wording import Wording, framed
from memloop.text import plain

_LATEST_CHECKPOINTS = 3
_SAID = "Earlier in this session the user said, word for word:"
_INTRODUCTION = "Checkpoints saved in this session (memloop)."


def after_compaction(call: Call, room: int) -> str:
    said = instructions(call, _SAID, room * 3 // 4)
    return "\n\n".join(filter(None, [said, _checkpoints(call, room - call.size(said) - 2)]))


def instructions(call: Call, heading: str, room: int) -> str:
    kept = call.session.instructions() if call.store.setting("keep_instructions") else []
    lines = [f"- {plain.for_model(sentence)}" for sentence in kept]
    while lines and call.size(text := "\n".join([heading, *lines])) > room:
        del lines[0]
    return text if lines else ""


def _checkpoints(call: Call, room: int) -> str:
    store = call.store
    ids = " ".join(call.session.values("saved")).split() if store.setting("compaction_checkpoints") else []
    found = [entry for entry in map(store.index.exact, ids[::-1][:20]) if entry and entry.is_current]
    lane = Lane("Latest Checkpoints", found[:_LATEST_CHECKPOINTS])
    Budget(room - len(framed(_INTRODUCTION, "")), Wording(store).line, call.size).share([lane])
    return framed(_INTRODUCTION, lane.text) if lane.lines else ""
