from __future__ import annotations

from memloop.brief.compose import compose
from memloop.store.store import Store


def brief(store: Store, budget: int | None = None) -> str:
    """Exactly what a session is given when it starts. The budget is 10,000 characters at most."""
    return compose(store, budget).text
