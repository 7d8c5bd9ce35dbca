"""Start work that a hook does not wait for. Each job is one short process, not a daemon."""

from __future__ import annotations

from memloop import libraries
from memloop.hooks.call import Call

_SECONDS_BETWEEN_REBUILDS = 10


def start(call: Call, job: str, *, wait: float = 0) -> None:
    """`job` names one in `memloop.hooks.jobs`."""
    import subprocess  # a slow import, and most hooks start nothing

    process = subprocess.Popen(
        [*libraries.own_command(), "job", job, call.folder.project],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        process.wait(wait)
    except subprocess.TimeoutExpired:
        pass


def catch_up(call: Call) -> None:
    is_under_way = call.session.values("indexing", seconds=_SECONDS_BETWEEN_REBUILDS)
    if call.store.prepare() and not is_under_way:
        call.session.note("indexing")
        start(call, "index")
