from __future__ import annotations

from typing import Any

from memloop.doctor import checks
from memloop.doctor.repair import repair
from memloop.index import database
from memloop.store.store import Store


def doctor(store: Store, *, fix: bool = False) -> dict[str, Any]:
    """Check the memory. `problems` need action, `notes` do not, and `fixed` lists the repairs."""
    store.require_everything("run doctor")
    if fix and store.prepare():  # an index can be damaged in ways that no query shows
        store.close()
        database.discard(store.index_path)
    fixed = repair(store) if fix else []
    problems = checks.problems(store)
    return {"ok": not problems, "problems": problems, "notes": checks.notes(store), "fixed": fixed}
