from __future__ import annotations

import os

from memloop.disk import sessions
from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.history import edits, upkeep
from memloop.history.upkeep import index_of
from memloop.records import TYPE_CHECKING
from memloop.search import query
from memloop.search.sessions import Listed, Only, newest, ranked, terms_of
from memloop.store.store import Store
from memloop.text import dates

if TYPE_CHECKING:
    from typing import Any

_BESIDE_ENTRIES = 3
_WIDTH = 240


def history(
    store: Store,
    query: str = "",
    *,
    limit: int = 10,
    since: str = "",
    branch: str = "",
    file: str = "",
) -> list[dict[str, Any]]:
    """The past sessions that best match the query; with none, the latest."""
    store.require_everything("read history")
    if limit < 1:
        raise MemloopError("--limit must be at least 1")
    day = dates.parse(since, "--since") if since else ""
    return _found(store.folder, query, Only(day, branch, _part_of_path(store.folder, file)), limit)


def beside_entries(store: Store, query: str, asking: str = "") -> list[dict[str, Any]]:
    """The few sessions that a search of the entries adds. `asking` is the session that searches."""
    if not store.uses_history or not query.strip():
        return []
    return _found(store.folder, query, Only(but=asking or sessions.current_id()), _BESIDE_ENTRIES)


def _found(folder: Folder, words: str, only: Only, limit: int) -> list[dict[str, Any]]:
    with index_of(upkeep.current(folder)) as db:
        terms = terms_of(db, words)
        is_search = bool(words.strip())
        found = ranked(db, words, terms, only, limit) if is_search else newest(db, only, limit)
    return [_published(folder, session, list(terms)) for session in found]


def _published(folder: Folder, session: Listed, terms: list[str]) -> dict[str, Any]:
    return {
        "id": session.id,
        "host": session.host,
        "date": session.ended[:10],
        "time": session.ended,
        "branch": session.branch,
        "title": session.title,
        "files": list(session.files),
        "changed": edits.changed_since(folder, session.files.items()),
        "excerpt": query.excerpt(session.text, terms, _WIDTH),
        "passage": session.passage or None,
        "to_read": list(session.to_read),
    }


def _part_of_path(folder: Folder, typed: str) -> str:
    """A path that leads somewhere from here is given from the top, as recorded ones are."""
    path = os.path.realpath(os.path.join(folder.start, typed))
    is_meant = typed and (os.path.exists(path) or os.path.isabs(typed) or typed.startswith("./"))
    if is_meant and path.startswith(os.path.join(folder.top, "")):
        typed = os.path.relpath(path, folder.top)
    return typed.replace("\\", "/")
