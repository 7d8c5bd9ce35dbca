from __future__ import annotations

from collections.abc import Sequence

from memloop.model.sections import FIXED_NAMES, Role
from memloop.ops.save import save
from memloop.results import Result
from memloop.store.rules import tidy
from memloop.store.store import Store


def checkpoint(
    store: Store, title: str, body: str = "", *, tags: Sequence[str] = (), scope: str = ""
) -> Result:
    """Add to the personal Checkpoint Log."""
    return save(store, FIXED_NAMES[Role.LOG], f"{tidy(title)}\n{body}", tags=tags, scope=scope)
