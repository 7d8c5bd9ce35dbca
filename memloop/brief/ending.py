"""The brief's last lines: what needs attention, what was left out, and how to save."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.brief.share import Measure
from memloop.text import plain

SAVE = "`memloop save SECTION TEXT` keeps a decision, root cause or dead end for later sessions."
_RECALL = "`memloop recall WORDS` searches all of the memory, the archive too."
_SMALLEST_BUDGET_FOR_ADVICE = 600
_SMALLEST_BUDGET_FOR_PROBLEMS = 1000
_MOST_FOR_TOPICS = 240


class Ending:
    def __init__(self, budget: int, size: Measure, problem: str, due: dict[str, int]) -> None:
        self.problem = problem if budget >= _SMALLEST_BUDGET_FOR_PROBLEMS else ""
        self.due = ", ".join(f"{count} {what}" for what, count in due.items() if count)
        self._size = size
        self._has_advice = budget >= _SMALLEST_BUDGET_FOR_ADVICE
        self._room_for_topics = min(budget // 12, _MOST_FOR_TOPICS) if self._has_advice else 0

    def most_needed(self, total: int) -> int:
        return self._size(self.text(total, [])) + self._room_for_topics

    def text(self, omitted: int, topics: Sequence[str]) -> str:
        lines = [""]
        if self.problem:
            lines.append(f"Problem: {plain.inline(self.problem, 200)}")
        if self.due:
            lines.append(f"To review: {self.due} (/memloop:review).")
        if omitted:
            noun = "entry" if omitted == 1 else "entries"
            lines.append(f"{omitted} more {noun} not shown{self._about(topics)}. {_RECALL}")
        else:
            lines.append(_RECALL)
        if self._has_advice:
            lines.append(SAVE)
        return "\n".join(lines)

    def _about(self, topics: Sequence[str]) -> str:
        text = ""
        for topic in topics:
            longer = f"{text}, {'' if text else 'about '}{plain.inline(topic, 30)}"
            if self._size(longer) > self._room_for_topics:
                break
            text = longer
        return text
