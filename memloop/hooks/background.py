"""Work that a hook starts and does not wait for. Each job is one short process, not a daemon."""

from __future__ import annotations

from memloop import libraries
from memloop.disk.folder import Folder
from memloop.store.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memloop.hooks.call import Call

_SECONDS_BETWEEN_REBUILDS = 10


def start(call: Call, job: str, *, wait: float = 0) -> None:
    import subprocess

    quiet = subprocess.DEVNULL
    command = [*libraries.own_command(), "job", job, call.folder.project]
    process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        process.wait(wait)
    except subprocess.TimeoutExpired:
        pass


def catch_up(call: Call) -> None:
    if call.store.prepare() and not call.session.values("indexing", seconds=_SECONDS_BETWEEN_REBUILDS):
        call.session.note("indexing")
        start(call, "index")


def run(job: str, project: str) -> None:
    """The other side of `start`. Nobody sees this process's output, so a failure goes to the log."""
    from memloop.disk.local import log_failure

    store = Store(Folder(project))
    try:
        libraries.provide(install=False)
        if job == "capture":
            from memloop.ops.capturing import capture_automatically

            store.run(capture_automatically)
        else:
            store.run(lambda store: store.index)
    except Exception as error:  # noqa: BLE001 - the boundary
        log_failure(store.folder, error)
