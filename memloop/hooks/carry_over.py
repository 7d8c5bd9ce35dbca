"""What a compaction's summary tends to drop: the user's own words, and checkpoints."""

from __future__ import annotations

import os

from memloop.brief.budget import Budget
from memloop.brief.share import Share
from memloop.history.records import History
from memloop.hooks.call import Call
from memloop.hosts import transcripts
from memloop.lookup.wording import Wording, framed
from memloop.model.past import Said
from memloop.secrets.redact import scrub
from memloop.text import plain
from memloop.text.prompts import is_rule, typed_part, typed_sentences

_LATEST_CHECKPOINTS = 3
_RULES = "Earlier in this session the user said, word for word:"
_THE_REST = "The user also said, in this order (some of it is done):"
_INTRODUCTION = "Checkpoints saved in this session (memloop)."


class CarryOver:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._size = call.host.size
        self._rules: list[str] = []
        self._others: list[str] = []
        for sentence in _sentences(call):
            line = f"\n- {plain.inline(sentence, 1000)}"
            (self._rules if is_rule(sentence) else self._others).append(line)

    def within(self, room: int) -> str:
        checkpoints = self._checkpoints(room - self._size(self.rules(_RULES, room * 3 // 4)) - 2)
        room -= self._size(checkpoints) + 2
        rules = self.rules(_RULES, room)
        latest_first = self._others[::-1]
        # A rule that no pattern knows is more likely to be short, and is no question.
        likeliest = sorted(latest_first, key=lambda line: (line.endswith("?"), len(line)))
        others = self._list(_THE_REST, self._others, likeliest, room - self._size(rules) - 2)
        return "\n\n".join(filter(None, [rules, others, checkpoints]))

    def rules(self, heading: str, room: int) -> str:
        """The latest that fit."""
        return self._list(heading, self._rules, self._rules[::-1], room)

    def _list(self, heading: str, lines: list[str], best_first: list[str], room: int) -> str:
        room -= self._size(heading)
        chosen = set()
        for line in best_first:
            if self._size(line) <= room:
                chosen.add(line)
                room -= self._size(line)
        return heading + "".join(line for line in lines if line in chosen) if chosen else ""

    def _checkpoints(self, room: int) -> str:
        store = self._call.store
        if not store.setting("compaction_checkpoints"):
            return ""
        newest_first = " ".join(self._call.session.values("saved")).split()[::-1]
        found = filter(None, map(store.index.exact, newest_first[:20]))
        latest = [entry for entry in found if entry.is_current][:_LATEST_CHECKPOINTS]
        share = Share("Latest Checkpoints", latest, Wording(store).line)
        room -= len(framed(_INTRODUCTION, ""))
        Budget(room, self._size).divide([share])
        return framed(_INTRODUCTION, share.text) if share.lines else ""


def _inherited(call: Call) -> list[str]:
    """A fork's record leaves out its parent's prompts, though the user means them to hold."""
    path = call.text("transcript_path")
    if not (call.session.values("forked") and call.host.name in transcripts.HOSTS):
        return []
    if not path.isprintable() or not os.path.isfile(path):
        return []
    reader = transcripts.reader_of(call.host.name)(path)
    reader.read()
    return [scrub(passage.text) for passage in reader.passages if passage.kind is Said.PROMPT]


def _sentences(call: Call) -> list[str]:
    """In order, each at the last place where it was said."""
    if not call.store.setting("keep_instructions"):
        return []
    logged = call.session.values("instruction")
    said = list(logged)
    # No hook sees the reason for rejecting a call, but history does.
    record = History(call.folder).load(call.session.name) if call.store.uses_history else None
    if texts := _inherited(call) + (record.texts(Said.PROMPT) if record else []):
        prompts = [text for text in texts if not text.startswith(("/", "!"))]
        said = [s for p in prompts for s in typed_sentences(typed_part(p))]
        recorded = set(said)
        said += [sentence for sentence in logged if sentence not in recorded]
    return list(dict.fromkeys(reversed(said)))[::-1]
