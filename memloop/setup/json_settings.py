"""Edit a host's JSON file, and write it back in its own style."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memloop.errors import MemloopError
from memloop.setup import commented_json


def load(name: str, text: str) -> dict[str, Any]:
    try:
        bare = commented_json.without_comments(text.removeprefix("\ufeff"))
        settings = json.loads(bare.rstrip() or "{}")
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
    bare = commented_json.without_comments(old)
    indent = re.search(r'\n([ \t]+)"', bare)
    if bare != old:
        text = (old if "{" in bare else old + "\n{}\n").replace("\r\n", "\n")
        text = commented_json.changed(text, settings, indent[1] if indent else "  ")
        return text.replace("\n", "\r\n") if "\r\n" in old else text
    if not settings:
        return ""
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
