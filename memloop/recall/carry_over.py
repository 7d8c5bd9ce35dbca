"""Give back what a compaction's summary tends to drop: the user's own words, and checkpoints."""

from memloop.history import History
from memloop.model import Said
from memloop.recall.layout import Budget, Listing, Measure
from memloop.state import Session
from memloop.store import Store
from memloop.text import plain
from memloop.text.prompts import is_rule, typed_part, typed_sentences
from memloop.text.speakers import is_command, is_steering
from memloop.wording.frames import Wording, framed

_LATEST_CHECKPOINTS = 3
_RULES = "Earlier in this session the user said, word for word:"
_THE_REST = "The user also said, in this order (some of it is done):"
_INTRODUCTION = "Checkpoints saved in this session (memloop)."


class CarryOver:
    """`inherited` has the prompts of the session that this one was forked from.

    `not_typed` has those that reached the prompt's hook from a program, such as a scheduler.
    """

    def __init__(
        self,
        store: Store,
        session: Session,
        size: Measure,
        inherited: list[str],
        not_typed: list[str],
    ) -> None:
        self._store = store
        self._session = session
        self._size = size
        self._rules: list[str] = []
        self._others: list[str] = []
        for sentence in _sentences(store, session, inherited, not_typed):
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
        """Return the latest that fit."""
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
        store = self._store
        if not store.setting("compaction_checkpoints"):
            return ""
        newest_first = " ".join(self._session.values("saved")).split()[::-1]
        found = filter(None, map(store.index.exact, newest_first[:20]))
        latest = [entry for entry in found if entry.is_current][:_LATEST_CHECKPOINTS]
        listing = Listing("Latest Checkpoints", latest, Wording(store))
        room -= len(framed(_INTRODUCTION, ""))
        Budget(room, self._size).divide([listing])
        return framed(_INTRODUCTION, listing.text) if listing.lines else ""


def _sentences(
    store: Store, session: Session, inherited: list[str], not_typed: list[str]
) -> list[str]:
    """List what the user typed in this session, each sentence at the last place it was said."""
    if not store.setting("keep_instructions"):
        return []
    # No hook sees the reason for rejecting a call, and only history knows what was rewound.
    record = History(store.folder).load(session.name) if store.uses_history else None
    prompts = inherited + (record.texts(Said.PROMPT) if record else [])
    recorded = [s for p in prompts if not is_command(p) for s in typed_sentences(typed_part(p))]
    is_whole = record is not None and not record.has_gap
    logged = session.values("instruction", since=("recorded",) if is_whole else ())
    logged = [sentence for sentence in logged if not any(sentence in text for text in not_typed)]
    latest_first = dict.fromkeys(reversed([*recorded, *logged]))
    return [sentence for sentence in reversed(latest_first) if not is_steering(sentence)]
