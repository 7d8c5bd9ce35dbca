"""List, search, show and forget past sessions."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count

from memloop import state
from memloop.base import Any, MemloopError
from memloop.history import History, edits, upkeep
from memloop.history.upkeep import index_of, resolve_id
from memloop.model import Passage, PastSession, Said
from memloop.places import Folder
from memloop.search import query
from memloop.search.sessions import Listed, Only, best_passage, newest, ranked, terms_of
from memloop.store import Store
from memloop.text import dates, plain
from memloop.text.speakers import is_steering

_BESIDE_ENTRIES = 3
_WIDTH = 240

_SMALLEST_BUDGET = 500
_FOR_A_HEADING = 40
_SHORTEST_CUT = 100


def history(
    store: Store,
    query: str = "",
    *,
    limit: int = 10,
    since: str = "",
    branch: str = "",
    file: str = "",
) -> list[dict[str, Any]]:
    """List the past sessions that best match the query; with none, the latest."""
    store.require_everything("read history")
    if limit < 1:
        raise MemloopError("--limit must be at least 1")
    day = dates.parse(since, "--since") if since else ""
    return _found(store.folder, query, Only(day, branch, _part_of_path(store.folder, file)), limit)


def beside_entries(store: Store, query: str, asking: str = "") -> list[dict[str, Any]]:
    """Find the few sessions that a search of the entries adds, other than the one asking."""
    if not store.uses_history or not query.strip():
        return []
    return _found(
        store.folder, query, Only(but=asking or state.current_session_id()), _BESIDE_ENTRIES
    )


def _found(folder: Folder, words: str, only: Only, limit: int) -> list[dict[str, Any]]:
    with index_of(upkeep.current(folder)) as db:
        terms = terms_of(db, words)
        is_search = bool(words.strip())
        found = ranked(db, words, terms, only, limit) if is_search else newest(db, only, limit)
    return [_published(folder, session, list(terms)) for session in found]


def _labels(session: Listed | PastSession) -> dict[str, Any]:
    return {
        "id": session.id,
        "host": session.host,
        "date": session.ended[:10],
        "time": session.ended,
        "branch": session.branch,
        "scripted": session.is_scripted,
    }


def _published(folder: Folder, session: Listed, terms: list[str]) -> dict[str, Any]:
    later, said = session.last_word
    return {
        **_labels(session),
        "title": session.title,
        "files": list(session.files),
        "changed": edits.changed_since(folder, session.files.items()),
        "excerpt": query.excerpt(session.text, terms, _WIDTH),
        "passage": session.passage or None,
        "to_read": list(session.to_read),
        "later": {"passage": later, "excerpt": query.excerpt(said, terms, _WIDTH)}
        if later
        else None,
    }


def _part_of_path(folder: Folder, typed: str) -> str:
    """Give a path that leads somewhere from here from the top, as recorded ones are."""
    path = os.path.realpath(os.path.join(folder.start, typed))
    is_meant = typed and (os.path.exists(path) or os.path.isabs(typed) or typed.startswith("./"))
    if is_meant and path.startswith(os.path.join(folder.top, "")):
        typed = os.path.relpath(path, folder.top)
    return typed.replace("\\", "/")


def history_show(
    store: Store, id: str, query: str = "", *, passage: int = 1, budget: int = 6000
) -> dict[str, Any]:
    """Return a session within a budget, from a passage on, or from the one that a query matches.

    Passage 0 asks for an overview: all of a short session, or else what the person said and how
    each turn ended.
    """
    store.require_everything("read history")
    if budget < _SMALLEST_BUDGET:
        raise MemloopError(f"--budget must be at least {_SMALLEST_BUDGET}")
    history = upkeep.current(store.folder)
    session = history.load(resolve_id(id, set(history.names)))
    if not session:
        raise MemloopError(f"the session {id} was just updated or erased; try again")
    if query:
        passage = _matching(history, session, query)
    if not 0 <= passage <= max(len(session.passages), 1):
        raise MemloopError(f"--passage must be from 1 to {len(session.passages)}")
    page = _page(session, passage, budget) if passage else _digest(session, budget)
    shown = {each["number"] for each in page}
    following = next(number for number in count(passage or 1) if number not in shown)
    return {
        **_labels(session),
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
        found = best_passage(db, terms_of(db, query), session.id)
    if not found:
        raise MemloopError(f"nothing in that session matches {query[:60]!r}; try other words")
    return found


def _page(session: PastSession, first: int, room: int) -> list[dict[str, Any]]:
    """Take whole passages. Only a first one that is over the budget by itself is cut."""
    page: list[dict[str, Any]] = []
    for number, passage in enumerate(session.passages[first - 1 :], first):
        if page and _cost(passage.text) > room:
            break
        page.append(_as_data(number, passage, room))
        room -= _cost(passage.text)
    return page


def _digest(session: PastSession, room: int) -> list[dict[str, Any]]:
    """Take the passages that say most, cutting the longest, and then any others that fit."""
    passages = dict(enumerate(session.passages, 1))
    telling = _most_telling(session)[: max(room // (_SHORTEST_CUT + _FOR_A_HEADING), 1)]
    widths = {}
    for done, number in enumerate(sorted(telling, key=lambda n: len(passages[n].text))):
        text, share = passages[number].text, room // (len(telling) - done)
        widths[number] = _width_within(text, share)
        room -= min(_cost(text), share)
    for number in sorted(passages.keys() - widths, key=lambda n: passages[n].kind is Said.REPLY):
        if (cost := _cost(passages[number].text)) <= room:
            widths[number] = cost
            room -= cost
    return [_as_data(number, passages[number], widths[number]) for number in sorted(widths)]


def _most_telling(session: PastSession) -> list[int]:
    """List the numbers of the last reply, the person's words and plans, and the turns' ends."""
    numbers = {id(passage): number for number, passage in enumerate(session.passages, 1)}
    finals = session.final_replies()[::-1]
    asked = [p for p in session.passages if p.kind in (Said.PROMPT, Said.PLAN)]
    asked.sort(key=lambda passage: is_steering(passage.text))
    return [numbers[id(passage)] for passage in [*finals[:1], *asked, *finals[1:]]]


def _cost(text: str) -> int:
    """Measure a passage as it is printed, with a heading and with each line quoted."""
    return plain.units(text) + 2 * text.count("\n") + _FOR_A_HEADING


def _width_within(text: str, room: int) -> int:
    if _cost(text) <= room:
        return room
    return room - _FOR_A_HEADING - len(" (cut)") - 2 * text[:room].count("\n")


def _as_data(number: int, passage: Passage, width: int) -> dict[str, Any]:
    return {
        "number": number,
        "kind": passage.kind.lower(),
        "time": passage.time,
        "text": plain.shorten(passage.text, width),
        "chars": len(passage.text),
    }


def history_forget(store: Store, ids: str | Sequence[str] = (), *, all: bool = False) -> list[str]:
    """Erase sessions for good: no later hook or import brings them back. Returns their ids."""
    store.require_everything("forget history")
    typed = [ids] if isinstance(ids, str) else list(ids)
    if bool(typed) == all:
        raise MemloopError("give the ids of the sessions to forget, or else --all")
    history = upkeep.current(store.folder)
    known = {*history.every_id(), *upkeep.watched_ids(history)}
    chosen = sorted(known if all else {resolve_id(id, known) for id in typed})
    erased = [id for id in chosen if id in history.names or not all]
    for id in chosen:
        history.forget(id)
        upkeep.stop_watching(history, id)
    # A session that history never had may still have had its sentences kept.
    unrecorded = (
        [log.name for log in state.recent_sessions(store.folder, limit=None)] if all else []
    )
    upkeep.erase_traces(history, [*chosen, *unrecorded])
    return erased
