"""Keep an answer from git in `.local/` while it holds, since asking would double a hook's time."""

from __future__ import annotations

import json
from collections.abc import Callable

from memloop.disk import fs
from memloop.disk.folder import Folder


def remembered(
    folder: Folder, name: str, key: str, ask: Callable[[], dict[str, str]]
) -> dict[str, str]:
    """`key` changes whenever the answer may have."""
    path = folder.own(f"{name}.json")
    try:
        known_key, answer = json.loads(fs.read_bytes(path) or b"")
        if known_key == key:
            return dict(answer)
    except (ValueError, TypeError):
        pass
    answer = ask()
    try:
        if folder.exists:
            fs.replace(path, json.dumps([key, answer]).encode())
    except OSError:
        pass  # it is asked again next time
    return answer
