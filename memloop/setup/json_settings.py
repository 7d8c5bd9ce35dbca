"""Edit a host's JSON file, and write it back in its own style."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memloop.errors import MemloopError


def load(name: str, text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text.removeprefix("\ufeff").strip() or "{}")
    except json.JSONDecodeError as error:
        raise MemloopError(
            f"{name}:{error.lineno}: not plain JSON ({error.msg}); fix it, or edit it by hand"
        ) from None
    if not isinstance(settings, dict):
        raise MemloopError(f"{name} is not a JSON object; fix it")
    return settings


def dump(name: str, settings: dict[str, Any], old: str) -> str:
    """Untouched if nothing in it changed, and empty if nothing is left."""
    if settings == load(name, old):
        return old
    if not settings:
        return ""
    indent = re.search(r"\n([ \t]+)", old)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False)
    if old.startswith("\ufeff"):
        text = "\ufeff" + text
    if not old or old.endswith("\n"):
        text += "\n"
    return text.replace("\n", "\r\n") if "\r\n" in old else text


@contextmanager
def member(parent: dict[str, Any], key: str, kind: type) -> Iterator[Any]:
    """An object or list to change in place. It is made if missing, and dropped if left empty."""
    value = parent.setdefault(key, kind())
    if not isinstance(value, kind):
        raise MemloopError(
            f"the host's {key!r} setting has an unexpected form; nothing was changed"
        )
    yield value
    if not value:
        del parent[key]
