"""Write a transcript as Claude Code does, and run the hooks that go with it."""

import json
import os
import time
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path


class Transcript:
    def __init__(self, project, id, *, days_ago=0, cwd=None, branch="main"):
        self.project, self.id = project, id
        self.path = Path(os.environ["CLAUDE_CONFIG_DIR"]) / "projects" / "folder" / f"{id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.fields = {"sessionId": id, "cwd": str(cwd or project.path), "gitBranch": branch}
        self.age = timedelta(days=days_ago)

    def raw(self, text):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(text)
        return self

    def line(self, type, content=None, **fields):
        moment = (datetime.now(timezone.utc) - self.age).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        record = {"type": type, "uuid": str(uuid.uuid4()), "timestamp": moment, **self.fields}
        return json.dumps({**record, "message": {"content": content}, **fields}) + "\n"

    def add(self, type, content=None, **fields):
        return self.raw(self.line(type, content, **fields))

    def prompt(self, text):
        return self.add("user", text)

    def reply(self, text):
        return self.add("assistant", [{"type": "text", "text": text}])

    def call(self, tool, **given):
        self.open_call = f"toolu_{uuid.uuid4().hex}"
        block = {"type": "tool_use", "id": self.open_call, "name": tool, "input": given}
        return self.add("assistant", [block])

    def result(self, output, failed=False, **fields):
        block = {"type": "tool_result", "tool_use_id": self.open_call, "content": output}
        return self.add("user", [{**block, "is_error": failed}], **fields)

    def ran(self, command, output, failed=False):
        return self.call("Bash", command=command).result(output, failed)

    def edited(self, name):
        return self.call("Edit", file_path=f"{self.fields['cwd']}/{name}").result("updated")

    def rejected(self, command, feedback):
        fields = {"toolDenialKind": "user-rejected", "userFeedback": feedback}
        return self.call("Bash", command=command).result("rejected", True, **fields)

    def work(self, topic):
        """A session of substance."""
        self.prompt(f"Please find out what is wrong with the {topic} on the kiosk")
        return self.reply(f"We agreed to rewrite the {topic} tomorrow.")

    def fork(self, id):
        fork = Transcript(self.project, id)
        for line in self.path.read_text("utf-8").splitlines():
            fork.raw(json.dumps({**json.loads(line), "sessionId": id}) + "\n")
        return fork

    def hook(self, event, **payload):
        self.project.memory.init()
        sent = {"session_id": self.id, "transcript_path": str(self.path), **payload}
        return self.project.hook(event, **sent)

    def start(self, source="startup"):
        return self.hook("session_start", source=source)

    def stop(self, **payload):
        self.hook("stop", **payload)
        return self


def said(memory, id):
    passages = memory.history_show(id, budget=10**6)["passages"]
    return [(passage["kind"], passage["text"]) for passage in passages]


def found(memory, query="", **only):
    return [session["id"] for session in memory.history(query, **only)]


def home_holds(text):
    """The files in MEMLOOP_HOME that have the text."""
    paths = (path for path in Path(os.environ["MEMLOOP_HOME"]).rglob("*") if path.is_file())
    return [path.name for path in paths if text.encode() in path.read_bytes()]


def off_for_two_days(memory, monkeypatch, setting="history"):
    """Have it turned off two days ago, and on again just now."""
    real = time.gmtime
    for days_ago, value in [(2, "off"), (0, "on")]:
        with monkeypatch.context() as clock:
            clock.setattr("time.gmtime", lambda *_, days=days_ago: real(time.time() - days * 86400))
            memory.configure(setting, value)
