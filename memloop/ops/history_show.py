from __future__ import annotations

from memloop.errors import MemloopError
from memloop.history import edits, upkeep
from memloop.history.records import History
from memloop.history.upkeep import index_of, resolve_id
from memloop.model.past import PastSession
from memloop.records import TYPE_CHECKING
from memloop.search import sessions
from memloop.store.store import Store
from memloop.text import plain

if TYPE_CHECKING:
    from typing import Any

_SMALLEST_BUDGET = 500
_FOR_A_HEADING = 40


def history_show(
    store: Store, id: str, query: str = "", *, passage: int = 1, budget: int = 6000
) -> dict[str, Any]:
    """One session, from a passage on, within a budget. A query goes to the passage that matches."""
    store.require_everything("read history")
    if budget < _SMALLEST_BUDGET:
        raise MemloopError(f"--budget must be at least {_SMALLEST_BUDGET}")
    history = upkeep.current(store.folder)
    session = history.load(resolve_id(id, set(history.names)))
    if not session:
        raise MemloopError(f"the session {id} was just updated or erased; try again")
    if query:
        passage = _matching(history, session, query)
    if not 1 <= passage <= max(len(session.passages), 1):
        raise MemloopError(f"--passage must be from 1 to {len(session.passages)}")
    page = _page(session, passage, budget)
    following = passage + len(page)
    return {
        "id": session.id,
        "host": session.host,
        "date": session.ended[:10],
        "time": session.ended,
        "branch": session.branch,
        "title": plain.inline((session.title or session.subject)[:1000], 100),
        "files": session.paths,
        "changed": edits.changed_since(store.folder, session.files),
        "saved": list(session.saved),
        "passages": page,
        "total": len(session.passages),
        "next": following if following <= len(session.passages) else None,
    }


def _matching(history: History, session: PastSession, query: str) -> int:
    with index_of(history) as db:
        found = sessions.best_passage(db, sessions.terms_of(db, query), session.id)
    if not found:
        raise MemloopError(f"nothing in that session matches {query[:60]!r}; try other words")
    return found


def _page(session: PastSession, first: int, room: int) -> list[dict[str, Any]]:
    """Whole passages. Only a first one that is over the budget by itself is cut."""
    page: list[dict[str, Any]] = []
    for number, passage in enumerate(session.passages[first - 1 :], first):
        cost = plain.units(passage.text) + 2 * passage.text.count("\n") + _FOR_A_HEADING
        if page and cost > room:
            break
        text = plain.shorten(passage.text, room)
        kind = passage.kind.lower()
        fields = {"number": number, "kind": kind, "time": passage.time, "text": text}
        page.append({**fields, "chars": len(passage.text)})
        room -= cost
    return page
