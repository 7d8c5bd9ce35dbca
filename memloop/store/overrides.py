"""Find where a project disagrees with the user's every-project memory. The project wins."""

from memloop.index import CURRENT_NOTES, Term
from memloop.model import Entry
from memloop.store.store import Store

_MOST_RIVALS = 20


def overriding(stores: list[Store], user: Store, entry: Entry) -> list[Entry]:
    """List the projects' entries that override one in the user's memory."""
    projects = [store for store in stores if not store.folder.is_user]
    return [rival for project in projects for rival in _rivals(entry, user, project)]


def overridden_by(project: Store, entry: Entry) -> list[Entry]:
    """List the entries in the user's memory that one of a project's overrides."""
    users = [store for store in project.above() if store.folder.is_user]
    return [rival for user in users for rival in _rivals(entry, project, user)]


def _rivals(entry: Entry, home: Store, other: Store) -> list[Entry]:
    keys = sorted(home.index.terms_of(entry, Term.CLAIM))
    sharing = other.index.having(Term.CLAIM, keys, CURRENT_NOTES, _MOST_RIVALS)
    if not sharing:
        return []
    from memloop.conflicts import contradiction  # slow to load, and seldom needed by a hook

    return [rival for rival in sharing if contradiction.contradict(entry, rival)]
