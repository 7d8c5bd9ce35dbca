"""Codex CLI's rollouts: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl` in its home.

Messages are read from its events, since the model's own items mix them with injected text.
Older versions have an event for each kind of message, and newer ones `item_completed`.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator

from memloop.hosts.transcripts.base import BaseReader, files_below, text_of
from memloop.model.past import Said
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from memloop.hosts.transcripts.lines import Fields

_MESSAGES = {
    "user_message": Said.PROMPT,
    "UserMessage": Said.PROMPT,
    "agent_message": Said.REPLY,
    "AgentMessage": Said.REPLY,
    "Plan": Said.PLAN,
}
_AFTER_IDE_CONTEXT = "\n## My request for Codex:"
_COMMAND = r'"(?:cmd|command)": ?"((?:[^"\\]|\\.)*)'
_EXIT_CODE = r'(?:exited with code|Exit code:|"exit_code":) ?(-?\d+)'


class Reader(BaseReader):
    @staticmethod
    def transcripts() -> Iterator[str]:
        root = os.path.expanduser(os.environ.get("CODEX_HOME") or os.path.join("~", ".codex"))
        for name in ("sessions", "archived_sessions"):
            yield from files_below(os.path.join(root, name), ".jsonl", ".jsonl.zst")

    def _take(self, record: Fields) -> None:
        kind, payload = record["type"], record["payload"]
        self._at(payload.get("call_id"), record.get("timestamp"))
        if kind == "session_meta" and not self.id:  # a fork goes on to repeat its parent's
            self.id = text_of(payload["id"])
            self.parent = text_of(payload.get("forked_from_id"))
            self._move_to(payload.get("cwd"))
            self.branch = text_of((payload.get("git") or {}).get("branch"))
            source = payload.get("source")
            self.is_subagent = isinstance(source, dict) and "subagent" in source
        elif kind == "turn_context":
            self._move_to(payload.get("cwd"))
        elif kind == "compacted":
            self._say(Said.SUMMARY, text_of(payload["message"]))
        elif kind == "event_msg":
            self._event(payload["item"] if payload["type"] == "item_completed" else payload)
        elif kind == "response_item":
            self._tool_use(payload)

    def _event(self, event: Fields) -> None:
        kind = event["type"]
        if kind in _MESSAGES:
            text = text_of(event.get("message") or event.get("content") or event["text"])
            self.is_understood = True
            self._say_once(_MESSAGES[kind], text.partition(_AFTER_IDE_CONTEXT)[2] or text)
        elif kind == "task_complete":
            self._open_calls.clear()
            if self.passages:  # or else the reply came before the offset
                self._say_once(Said.REPLY, text_of(event["last_agent_message"]))
        elif kind == "CommandExecution":
            self._answered(event["id"])
            output = text_of(event.get("aggregated_output"))
            self._ran(_script(event["command"]), output, failed=bool(event.get("exit_code")))
        elif kind in ("patch_apply_end", "FileChange"):
            is_applied = event.get("success") or event.get("status") == "completed"
            for path in event["changes"] if is_applied else ():
                self._edited(path)

    def _say_once(self, kind: Said, text: str) -> None:
        """Keep a message once, since some versions report one in two ways."""
        self._say(kind, text)
        last_two = [(passage.kind, passage.text) for passage in self.passages[-2:]]
        if len(last_two) == 2 and last_two[0] == last_two[1]:
            self.passages.pop()

    def _tool_use(self, item: Fields) -> None:
        if item["type"] == "function_call":
            self._call(item["call_id"], item)
            if item["name"] == "update_plan":
                steps = json.loads(item["arguments"])["plan"]
                self._say_once(Said.PLAN, "\n".join(f"- {step['step']}" for step in steps))
        elif item["type"] == "function_call_output" and (call := self._answered(item["call_id"])):
            output = text_of(item["output"])
            if "memloop" in f"{call.get('namespace')} {call['name']}":
                self._note_receipts(output)
            elif code := re.search(_EXIT_CODE, output):
                self._ran(_command_in(call["arguments"]), _printed(output), failed=code[1] != "0")


def _command_in(arguments: str) -> str:
    try:
        given = json.loads(arguments)
    except ValueError:  # it was cut short
        found = re.search(_COMMAND, arguments)
        return found[1].replace('\\"', '"').replace("\\n", "\n") if found else "…"
    return _script(given.get("cmd") or given["command"])


def _script(command: str | list[str]) -> str:
    if isinstance(command, str):
        return command
    return command[-1] if command[1:2] in (["-lc"], ["-c"], ["-Command"]) else " ".join(command)


def _printed(output: str) -> str:
    if output.startswith("{"):
        return text_of(json.loads(output)["output"])
    return output.partition("Output:\n")[2]
