"""Point to an earlier session that a prompt clearly matches, without giving any of its content.

What the person said then can decide a task, and a model does not always think to look.
"""

from __future__ import annotations

from memloop.history import upkeep
from memloop.history.records import History
from memloop.model.past import SHORT_ID
from memloop.records import TYPE_CHECKING
from memloop.search.query import Query
from memloop.text import plain

if TYPE_CHECKING:
    from memloop.places.folder import Folder
    from memloop.search.sessions import Listed

_FEWEST_WORDS = 6
_MOST_CHARS = 3000
_MOST_NAMED = 2


def is_worth_a_search(prompt: str) -> bool:
    return len(Query(prompt[:_MOST_CHARS]).terms) >= _FEWEST_WORDS


def matching(folder: Folder, prompt: str, current: str) -> list[Listed]:
    """List the sessions that stand out, the later first. The index is taken as it is."""
    from memloop.search import sessions  # a short prompt is never searched

    history = History(folder)
    with upkeep.index_as_it_is(history) as db:
        found = sessions.standing_out(db, Query(prompt[:_MOST_CHARS]), but=current) if db else []
    present = [session for session in found[:_MOST_NAMED] if session.id in history.names]
    return sorted(present, key=lambda session: session.ended, reverse=True)


def as_text(found: list[Listed]) -> str:
    from memloop.wording.frames import framed

    opening = "An earlier session matches this prompt, and may hold decisions that the code doesn't"
    lines = [f"{opening}:" if len(found) == 1 else f"{opening}. So does one before it:"]
    for session in found:
        command = f"memloop history show {session.id[:SHORT_ID]}"
        lines.append(f"- {session.ended[:10]}, “{plain.inline(session.title, 80)}”: `{command}`")
    return framed("From history (memloop).", "\n".join(lines))
