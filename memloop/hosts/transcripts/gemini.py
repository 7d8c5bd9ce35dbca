"""Gemini CLI's chats: `tmp/SLUG/chats/session-TIME-ID.jsonl` in its home, or once one `.json`."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from memloop.hosts.gemini import HOST
from memloop.hosts.transcripts import base
from memloop.hosts.transcripts.base import ODD_SHAPE, BaseReader, Fields, new_lines, text_of
from memloop.model import Said

_MAX_DOCUMENT = 32 * 2**20


class Reader(BaseReader):
    is_append_only = False

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._messages: dict[str, Fields] = {}
        self._first_lines: dict[str, int] = {}  # where each message first is in the file
        self._project_hash = ""

    @staticmethod
    def transcripts() -> Iterator[str]:
        home = os.path.expanduser(os.environ.get("GEMINI_CLI_HOME") or "~")
        found = base.files_below(os.path.join(home, ".gemini", "tmp"), ".jsonl", ".json")
        return (path for path in found if os.path.basename(os.path.dirname(path)) == "chats")

    def read(self, offset: int = 0) -> None:
        if not self.path.endswith(".json"):
            super().read()
        elif os.path.getsize(self.path) <= _MAX_DOCUMENT:
            with suppress(*ODD_SHAPE):
                self._take(json.loads(_text(self.path)))
        self._move_to(self._project_root())
        self._line_start = 0
        for message in self._messages.values():
            with suppress(*ODD_SHAPE):
                self._message(message)

    def peek(self, known_directories: Sequence[str] = ()) -> None:
        from hashlib import sha256  # too slow an import for a hook

        self.read()
        for directory in known_directories:  # all that older versions say of the project
            if sha256(os.fsencode(directory)).hexdigest() == self._project_hash:
                self._move_to(directory)

    def _take(self, record: Fields) -> None:
        if "$rewindTo" in record:
            ids = list(self._messages)
            for id in ids[ids.index(record["$rewindTo"]) :]:
                del self._messages[id]
        elif "type" in record:
            self._messages[record["id"]] = record
            self._first_lines.setdefault(record["id"], self._line_start)
        else:
            fields = record.get("$set", record)
            self.id = self.id or text_of(fields.get("sessionId"))
            self.title = text_of(fields.get("summary")) or self.title
            self.is_subagent = self.is_subagent or fields.get("kind") == "subagent"
            self._project_hash = fields.get("projectHash", self._project_hash)
            # A compression sets them all anew. What it drops was still said.
            self._messages.update((m["id"], m) for m in fields.get("messages", ()))

    def _message(self, message: Fields) -> None:
        self._at(message["id"], message.get("timestamp"))
        self._line_start = self._first_lines.get(message["id"], self._line_start)
        if message["type"] not in ("user", "gemini") or "content" not in message:
            return
        self.is_understood = True
        text = text_of(message.get("displayContent") or message["content"])
        if "<state_snapshot>" in text:
            self._say(Said.SUMMARY, text)
        elif message["type"] == "user":
            self._hear(text)
        else:
            self._say(Said.REPLY, text)
        for call in message.get("toolCalls") or ():
            if call["status"] in ("success", "error"):
                self._outcome(call["name"], call["args"], _output(call), call["status"] == "error")

    def _outcome(self, tool: str, given: Fields, output: str, failed: bool) -> None:
        if tool == "run_shell_command":
            code = re.search(r"(?m)^Exit Code: (-?\d+)", output)
            printed = re.split(r"(?m)^(?:Exit Code|Process Group PGID|Error: \(none\))", output)[0]
            printed = printed.partition("Output: ")[2] or printed
            failed = failed or (code is not None and code[1] != "0")
            self._ran(given["command"], printed.replace("(empty)", ""), failed=failed)
        elif tool in HOST.editing_tools and not failed:
            self._edited(given["file_path"], new_lines(given))
        elif "memloop" in tool:
            self._note_receipts(output)

    def _project_root(self) -> str:
        own_folder = os.path.dirname(os.path.dirname(self.path))
        with suppress(OSError):
            return _text(os.path.join(own_folder, ".project_root")).strip()
        with suppress(OSError, *ODD_SHAPE):
            slugs = json.loads(_text(os.path.join(own_folder, "..", "..", "projects.json")))
            roots = {slug: root for root, slug in slugs["projects"].items()}
            return text_of(roots[os.path.basename(own_folder)])
        return ""


def _output(call: Fields) -> str:
    result = call.get("result")
    if not isinstance(result, list):
        return text_of(result)
    responses = [
        part["functionResponse"]["response"] for part in result if "functionResponse" in part
    ]
    return "\n".join(text_of(r.get("output") or r.get("error")) for r in responses)


def _text(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()
