"""Put the page together from its template, style, script and the memory's data."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import re
import sys
import webbrowser
from pathlib import Path
from typing import Any

from memloop.disk import files, local
from memloop.errors import MemloopError
from memloop.ops import explaining, reviewing
from memloop.store.store import Store
from memloop.text import dates, plain

_HERE = Path(__file__).parent


def write(store: Store, path: str = "") -> str:
    if not path and not store.prepare():
        raise MemloopError("there is no writable memory folder to put the page in; give --output")
    path = os.path.abspath(path or store.folder.own(local.PAGE))
    files.replace(path, render(_data(store)).encode("utf-8", "replace"))
    return path


def open_in_browser(path: str) -> None:
    # With no display, `webbrowser` would take over the terminal with a text browser.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        webbrowser.open(Path(path).as_uri())


def render(data: dict[str, Any]) -> str:
    """Entries travel as JSON with no `<` in it, and the page's policy lets only its own script run."""
    script = "".join((_HERE / name).read_text("utf-8") for name in ("parts.js", "detail.js", "views.js"))
    parts = {
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], (_HERE / "page.html").read_text("utf-8"))


def _data(store: Store) -> dict[str, Any]:
    brief = explaining.explain(store)
    placing = {row["id"]: {"included": row["included"], "placing": row["why"]} for row in brief.pop("entries")}
    stale = {entry.id: {"stale": entry.why, "commits": entry.commits} for entry in reviewing.stale(store)}
    entries = []
    for entry in store.index.select():
        fields = {**entry.to_dict(), "text": plain.visible(entry.text), "personal": entry.is_personal}
        fields.update(placing.get(entry.id, {}), **stale.get(entry.id, {}), kind=entry.kind)
        entries.append(
            {name: value for name, value in fields.items() if value or (name == "confidence" and value is not None)}
        )
    return {
        "project": os.path.basename(store.folder.project),
        "made": dates.now(),
        "brief": brief,
        "entries": entries,
        "disputes": store.index.disputes(),
        "problems": store.problems(),
    }
