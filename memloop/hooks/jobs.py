"""The work that hooks start in the background."""

from collections.abc import Callable

from memloop.anchors.staleness import Staleness
from memloop.history import upkeep
from memloop.ops.changes import capture_automatically
from memloop.places.locate import find_folder
from memloop.safekeeping.local import log_failure
from memloop.search import meaning
from memloop.store import Store


def _catch_up(store: Store) -> None:
    """Do whatever a hook had no time for."""
    for each in [store, *store.above()]:
        Staleness(each).stale_entries()
    store.in_reach()
    if store.setting("semantic_notes"):
        meaning.prepare(store)


def run(job: str, project: str, session: str = "") -> None:
    """Run a job. Nobody sees this process's output, so a failure goes to the log."""
    jobs: dict[str, Callable[[Store], object]] = {
        "capture": lambda store: capture_automatically(store, session),
        "history": lambda store: upkeep.refresh_index(store.folder),
        "index": _catch_up,
    }
    store = Store(find_folder(project))
    try:
        store.run(jobs[job])
    except Exception as error:  # noqa: BLE001 - the boundary
        log_failure(store.folder, error)
