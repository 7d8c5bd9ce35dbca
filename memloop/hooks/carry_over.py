"""What a compaction's summary tends to drop: standing instructions and checkpoints."""

from __future__ import annotations

from memloop.brief.budget import Budget, Share
from memloop.brief.wording import Wording, framed
from memloop.hooks.call import Call
from memloop.text import plain

_LATEST_CHECKPOINTS = 3
_SAID = "Earlier in this session the user said, word for word:"
_INTRODUCTION = "Checkpoints saved in this session (memloop)."


def after_compaction(call: Call, room: int) -> str:
    said = instructions(call, _SAID, room * 3 // 4)
    checkpoints = _checkpoints(call, room - call.host.size(said + "\n\n"))
    return "\n\n".join(filter(None, [said, checkpoints]))


def instructions(call: Call, heading: str, room: int) -> str:
    """The latest that fit."""
    if not call.store.setting("keep_instructions"):
        return ""
    lines = [f"- {plain.for_model(sentence)}" for sentence in call.session.instructions()]
    while lines:
        text = "\n".join([heading, *lines])
        if call.host.size(text) <= room:
            return text
        del lines[0]
    return ""


def _checkpoints(call: Call, room: int) -> str:
    store = call.store
    if not store.setting("compaction_checkpoints"):
        return ""
    newest_first = " ".join(call.session.values("saved")).split()[::-1]
    found = filter(None, map(store.index.exact, newest_first[:20]))
    share = Share("Latest Checkpoints", [e for e in found if e.is_current][:_LATEST_CHECKPOINTS])
    Budget(room - len(framed(_INTRODUCTION, "")), Wording(store).line, call.host.size).divide(
        [share]
    )
    return framed(_INTRODUCTION, share.text) if share.lines else ""
