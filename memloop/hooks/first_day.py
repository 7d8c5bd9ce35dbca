"""Tell the user, once, what this project has already that memloop could take in."""

from __future__ import annotations

import os

from memloop.disk import fs
from memloop.history.records import History
from memloop.hooks.call import Call
from memloop.text import plain

_TOLD = "welcomed"
_SECONDS_TO_LOOK = 0.5


def welcome(call: Call, history: History) -> None:
    told = os.path.join(call.folder.local, _TOLD)
    if os.path.exists(told):
        return
    try:
        fs.replace(told, b"")
    except OSError:
        return  # it would be said at every start
    from memloop.history import discovery
    from memloop.importers import nearby

    found = [find.what for find in nearby.importable(call.folder)]
    if call.store.uses_history:
        count, is_all = discovery.count_unrecorded(history, call.session.name, _SECONDS_TO_LOOK)
        if count:
            found.insert(0, f"{'' if is_all else 'at least '}{plain.count(count, 'past session')}")
    if found:
        call.messages.append(f"Found {', '.join(found)}; {call.host.how_to_import}.")
