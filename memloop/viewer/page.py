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

from memloop.brief import explain
from memloop.disk import fs, local
from memloop.errors import MemloopError
from memloop.index.filter import EVERYTHING
from memloop.ops.stale import stale
from memloop.results import Result
from memloop.store.store import Store
from memloop.text import dates, plain

_HERE = Path(__file__).parent


def write(store: Store, path: str = "") -> str:
    if not path and not store.prepare():
        raise MemloopError("there is no writable memory folder to put the page in; give --output")
    data = _data(store, with_history=not path)  # a page that is put elsewhere may be shared
    path = os.path.abspath(path or store.folder.own(local.PAGE))
    fs.replace(path, render(data).encode("utf-8", "replace"))
    return path


def open_in_browser(path: str) -> None:
    # With no display, `webbrowser` would take over the terminal with a text browser.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        webbrowser.open(Path(path).as_uri())


def render(data: dict[str, Any]) -> str:
    """Entries travel as JSON with no `<` in it, and only the page's own script may run."""
    script = "".join(
        (_HERE / name).read_text("utf-8") for name in ("parts.js", "detail.js", "views.js")
    )
    parts = {
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(
        r"\{\{(\w+)\}\}", lambda found: parts[found[1]], (_HERE / "page.html").read_text("utf-8")
    )


def _data(store: Store, *, with_history: bool) -> dict[str, Any]:
    brief = explain.explain(store, with_history=with_history)
    extras: dict[str, dict[str, Any]] = {}
    for row in brief.pop("entries"):
        extras[row["id"]] = {"included": row["included"], "placing": row["why"]}
    for result in stale(store):
        commits = [commit.as_dict() for commit in result.commits]
        extras[result.entry.id].update(stale=result.why, commits=commits)
    entries = []
    for entry in store.index.select(EVERYTHING):
        fields = {**Result(entry).to_json(), **extras.get(entry.id, {})}
        fields.update(text=plain.visible(entry.text), personal=entry.is_personal, kind=entry.kind)
        entries.append(
            {name: value for name, value in fields.items() if value not in (None, "", [])}
        )
    return {
        "project": os.path.basename(store.folder.project),
        "made": dates.now(),
        "brief": brief,
        "entries": entries,
        "disputes": [(d.one, d.other, d.why) for d in store.index.disputes()],
        "problems": [problem.message for problem in store.problems()],
    }
