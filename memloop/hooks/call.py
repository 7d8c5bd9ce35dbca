"""One call of a hook: what the host sent, and the reply being put together."""

from __future__ import annotations

import os

from memloop.disk.folder import Folder
from memloop.disk.sessions import Session
from memloop.store.store import Store
from memloop.text import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Call:
    def __init__(self, payload: dict[str, Any], host: str) -> None:
        self.payload, self.host = payload, host
        self.folder = _folder(payload)
        self.store = Store(self.folder, quickly=True)
        self.context: list[str] = []
        self.messages: list[str] = []
        self._session: Session | None = None

    @property
    def session(self) -> Session:
        if self._session is None:
            self._session = Session(self.folder, self.text("session_id") or self.text("conversation_id"))
        return self._session

    def text(self, field: str) -> str:
        value = self.payload.get(field)
        return value.encode("utf-8", "replace").decode() if isinstance(value, str) else ""

    def size(self, text: str) -> int:
        """Codex caps a hook's text at 10,000 bytes, where Claude Code counts UTF-16 units."""
        return len(text.encode("utf-8", "replace")) if self.host == "codex" else plain.units(text)

    def give(self, kind: str, text: str, ids: list[str] | None = None) -> None:
        """Add to the model's context, and remember which entries it now has."""
        self.context.append(text)
        self.session.note("added", f"{kind} {len(text)}")
        if ids:
            self.session.note(f"seen {self.text('agent_id')}", " ".join(ids))

    def seen(self) -> set[str]:
        """The ids that this agent was given since its context was last emptied."""
        lists = self.session.values(f"seen {self.text('agent_id')}", since=("emptied",))
        return {id for ids in lists for id in ids.split()}

    def tell_once(self, topic: str, message: str) -> None:
        if self.session.first_time(topic):
            self.messages.append(message)


def _folder(payload: dict[str, Any]) -> Folder:
    """From where the agent is now, unless it has left the repository that the session is about."""
    roots = payload.get("workspace_roots")
    given = [payload.get("cwd"), roots[0] if isinstance(roots, list) and roots else None]
    project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    start = next((p for p in [*given, project] if isinstance(p, str) and os.path.isdir(p)), ".")
    here = Folder(start)
    if start == project or not os.path.isdir(project):
        return here
    home = Folder(project)
    if home.checkout:
        return here if here.checkout and here.checkout.main == home.checkout.main else home
    return here if here.exists and home.relative(start) else home
