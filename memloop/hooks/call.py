"""One call of a hook: what the host sent, the work that it starts, and the reply."""

import os
from collections.abc import Sequence
from functools import cached_property

from memloop import libraries
from memloop.base import Any, MemloopError
from memloop.hosts.base import Hook, Host
from memloop.model import Entry, Kind
from memloop.places import Folder
from memloop.places.locate import find_folder
from memloop.settings import Settings
from memloop.state import Session, note_given
from memloop.store import Store
from memloop.text import plain

_SECONDS_BETWEEN_REBUILDS = 10


class Call:
    def __init__(self, payload: dict[str, Any], host: Host) -> None:
        self.payload = payload
        self.host = host
        self.folder = _folder(self.text("cwd"))
        self.store = Store(self.folder, quickly=True)
        self.context: list[str] = []  # for the model
        self.messages: list[str] = []  # for the user
        self.refusal = ""  # why a command is stopped, or a turn goes on

    @cached_property
    def session(self) -> Session:
        return Session(self.folder, self.text("session_id"))

    @property
    def transcript(self) -> str:
        """The path of the session's transcript; empty if the host has not written one."""
        path = self.text("transcript_path")
        return path if path.isprintable() and os.path.isfile(path) else ""

    def text(self, field: str) -> str:
        return _as_text(self.payload.get(field))

    def give(self, text: str, entries: Sequence[Entry] = ()) -> None:
        """Add to the model's context, and remember which entries it now has."""
        self.context.append(text)
        self.note_given(text, entries)

    def note_given(self, text: str, entries: Sequence[Entry]) -> None:
        if entries:
            self.note_seen(entries)
        # The text itself says what was given, and in which words. Only PINNED.md's has no ids.
        lines = {
            entry.id: plain.inline(entry.statement, 300)
            for entry in entries
            if entry.kind is Kind.PINNED
        }
        for line in (line.strip() for line in text.split("\n") if line.lstrip().startswith("- [")):
            id, _, said = line.removeprefix("- [").partition("] ")
            if id.isalnum() and len(id) > 1:  # unlike a checkbox
                lines[id] = said[:300]
        if lines:
            self.session.note_lines(lines)
            note_given(self.folder, list(lines))

    def note_seen(self, entries: Sequence[Entry], how: str = "seen") -> bool:
        ids = " ".join(entry.id for entry in entries)
        return self.session.note(f"{how} {self.text('agent_id')}", ids)

    def seen(self, how: str = "seen") -> set[str]:
        """Return the ids that this agent was given since its context was last emptied."""
        noted = self.session.values(f"{how} {self.text('agent_id')}", since=("emptied",))
        return set(" ".join(noted).split())

    def tell_once(self, topic: str, message: str) -> None:
        if self.session.first_time(topic):
            self.messages.append(message)

    def start_job(self, job: str, *, wait: float = 0) -> None:
        """Start one of `memloop.hooks.jobs`, as a short process that the hook need not wait for."""
        import subprocess  # a slow import, and most hooks start nothing

        process = subprocess.Popen(
            [*libraries.own_command(), "job", job, self.folder.project, self.session.name],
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

    def start_catching_up(self) -> None:
        is_under_way = self.session.values("indexing", seconds=_SECONDS_BETWEEN_REBUILDS)
        if self.store.prepare() and not is_under_way:
            self.session.note("indexing")
            self.start_job("index")


def _as_text(value: object) -> str:
    return plain.encodable(value) if isinstance(value, str) else ""


def _folder(directory: str) -> Folder:
    """Find the memory of where the agent is, unless it has left the session's repository."""
    project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    if not os.path.isdir(project):
        return find_folder(directory if os.path.isdir(directory) else ".")
    home = find_folder(project)
    if directory == project or not os.path.isdir(directory):
        return home
    here = find_folder(directory)
    if home.checkout:
        # The second is a submodule with a memory of its own, which commands would use too.
        is_same_project = here.checkout is not None and (
            here.checkout.main == home.checkout.main
            or (here.exists and here.checkout.superproject is not None)
        )
    else:
        is_same_project = here.exists and bool(home.relative(directory))
    return here if is_same_project else home


def answer(hook: Hook, host: Host, payload: dict[str, Any]) -> dict[str, Any]:
    libraries.put_on_path()
    is_start = hook is Hook.SESSION_START
    try:
        call = Call(payload, host)
    except (MemloopError, OSError) as error:
        # With no folder there is nowhere to note that this was said, so only the start says it.
        return host.reply(hook, "", f"memloop: {error}") if is_start else {}
    if not Settings(call.folder)["hooks"]:  # asked first, so that the folder is not touched
        from memloop.history import exclusions

        exclusions.note(hook, host.name, payload)
        return {}
    # Only the start installs the libraries, or says why it could not.
    if is_start or (call.folder.exists and libraries.are_installed()):
        _handle(call, hook)
    message = f"memloop: {' '.join(call.messages)}" if call.messages else ""
    if call.refusal:
        return (host.continuation if hook is Hook.STOP else host.refusal)(call.refusal, message)
    return host.reply(hook, "\n\n".join(call.context), message)


def _handle(call: Call, hook: Hook) -> None:
    handler = __import__(f"memloop.hooks.{hook}", fromlist=["handle"])

    def work(_: object) -> None:
        handler.handle(call)
        if call.store.has_work_left:
            call.start_catching_up()

    try:
        call.store.prepare()
        call.store.run(work)
    except MemloopError as error:
        call.tell_once("failure", str(error))
    except Exception as error:  # noqa: BLE001 - a fault here must not reach the session
        from memloop.safekeeping.local import log_failure

        call.tell_once("failure", log_failure(call.folder, error))
