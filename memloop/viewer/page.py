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

from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.safekeeping import local
from memloop.store.store import Store
from memloop.viewer.data import gather

_HERE = Path(__file__).parent
_SCRIPTS = "parts search marks links detail session review rules views main".split()


def write(store: Store, path: str = "", *, history: bool = False, personal: bool = False) -> str:
    if not path and not store.folder.exists:
        raise MemloopError("there is no memory here yet; `memloop init` or the first save makes it")
    if not path and not store.prepare():
        raise MemloopError("there is no writable memory folder to put the page in; give --output")
    # A page that is put elsewhere may be shared.
    source = store if personal or not path else store.as_the_team_sees_it()
    data = source.run(
        lambda source: gather(source, with_history=history or not path, is_a_copy=bool(path))
    )
    path = os.path.abspath(path or store.folder.own(local.PAGE))
    fs.replace(path, render(data).encode("utf-8", "replace"))
    return path


def open_in_browser(path: str) -> None:
    # With no display, `webbrowser` would take over the terminal with a text browser.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        webbrowser.open(Path(path).as_uri())


def render(data: dict[str, Any]) -> str:
    """Make the page. Entries travel as JSON with no `<`, and only its own script may run."""
    script = "".join((_HERE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    parts = {
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(
        r"\{\{(\w+)\}\}", lambda found: parts[found[1]], (_HERE / "page.html").read_text("utf-8")
    )
