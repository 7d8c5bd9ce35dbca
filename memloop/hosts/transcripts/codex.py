"""Codex CLI's rollouts: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl` in its home.

Messages are read from its events, since the model's own items mix them with injected text.
Older versions have an event for each kind of message, and newer ones `item_completed`.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator

from memloop.hosts.codex import patched_files
from memloop.hosts.transcripts.base import BaseReader, Fields, files_below, text_of
from memloop.model import Said

_MESSAGES = {
    "user_message": Said.PROMPT,
    "UserMessage": Said.PROMPT,
    "agent_message": Said.REPLY,
    "AgentMessage": Said.REPLY,
    "Plan": Said.PLAN,
}
_APPLIED = r"Success\. Updated the following files"
_COMMAND = r'"(?:cmd|command)": ?"((?:[^"\\]|\\.)*)'
_EXIT_CODE = r'(?:exited with code|Exit code:|"exit_code":) ?(-?\d+)'


class Reader(BaseReader):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._awaits_scheduled_prompt = False
        self._turn_starts: list[int] = []  # how many passages there were before each turn

    @staticmethod
    def transcripts() -> Iterator[str]:
        root = os.path.expanduser(os.environ.get("CODEX_HOME") or os.path.join("~", ".codex"))
        for name in ("sessions", "archived_sessions"):
            yield from files_below(os.path.join(root, name), ".jsonl", ".jsonl.zst")

    def _take(self, record: Fields) -> None:
        kind, payload = record["type"], record["payload"]
        self._at(payload.get("call_id"), record.get("timestamp"))
        if kind == "session_meta" and not self.id:  # a fork goes on to repeat its parent's
            self._begin(payload)
        elif kind == "turn_context":
            self._move_to(payload.get("cwd"))
        elif kind == "compacted":
            self._say(Said.SUMMARY, text_of(payload["message"]))
        elif kind == "event_msg":
            self._event(payload["item"] if payload["type"] == "item_completed" else payload)
        elif kind == "response_item":
            self._tool_use(payload)

    def _begin(self, meta: Fields) -> None:
        self.id = text_of(meta["id"])
        self.parent = text_of(meta.get("forked_from_id"))
        self._move_to(meta.get("cwd"))
        repository = meta.get("git") or {}
        self.branch = text_of(repository.get("branch"))
        self.remote = text_of(repository.get("repository_url"))
        source = meta.get("source")
        self.is_subagent = isinstance(source, dict) and "subagent" in source
        self._awaits_scheduled_prompt = meta.get("thread_source") == "automation"
        is_exec = source == "exec" and meta.get("originator") != "codex_sdk_ts"
        self.is_headless = is_exec or self._awaits_scheduled_prompt

    def _event(self, event: Fields) -> None:
        kind = event["type"]
        if kind in _MESSAGES:
            self.is_understood = True
            text = text_of(event.get("message") or event.get("content") or event["text"])
            if not (self._awaits_scheduled_prompt and _MESSAGES[kind] is Said.PROMPT):
                self._say_once(_MESSAGES[kind], text)
            self._awaits_scheduled_prompt &= _MESSAGES[kind] is Said.PROMPT
        elif kind == "thread_rolled_back":
            self._roll_back(int(event["num_turns"]))
        elif kind in ("task_complete", "turn_aborted"):
            self._open_calls.clear()
            self._awaits_scheduled_prompt = False
            self.is_turn_over = True
            if self.passages:  # or else the reply came before the offset
                self._say_once(Said.REPLY, text_of(event.get("last_agent_message")))
        else:
            self._work(kind, event)

    def _roll_back(self, turns: int) -> None:
        if turns > len(self._turn_starts):
            self.rewinds_past_offset = True
        if taken_back := self._turn_starts[-turns:] if turns > 0 else []:
            self._rewind_to(taken_back[0])
            del self._turn_starts[-turns:]

    def _work(self, kind: str, event: Fields) -> None:
        if kind == "CommandExecution":
            self._answered(event["id"])
            output = text_of(event.get("aggregated_output"))
            self._ran(_script(event["command"]), output, failed=bool(event.get("exit_code")))
        elif kind in ("patch_apply_end", "FileChange"):
            is_applied = event.get("success") or event.get("status") == "completed"
            for path, change in event["changes"].items() if is_applied else ():
                self._edited(
                    path, text_of(change.get("content")) + _added(change.get("unified_diff"))
                )

    def _say_once(self, kind: Said, text: str) -> None:
        """Keep a message once, since some versions report one in two ways."""
        before = len(self.passages)
        if kind is Said.PROMPT:
            self._hear(text)
        else:
            self._say(kind, text)
        last_two = [(passage.kind, passage.text) for passage in self.passages[-2:]]
        if len(self.passages) > before > 0 and last_two[0] == last_two[1]:
            self.passages.pop()
        elif kind is Said.PROMPT:
            self._turn_starts.append(before)

    def _tool_use(self, item: Fields) -> None:
        if item["type"] in ("function_call", "custom_tool_call"):
            self._call(item["call_id"], item)
            if item["name"] == "update_plan":
                steps = json.loads(item["arguments"])["plan"]
                self._say_once(Said.PLAN, "\n".join(f"- {step['step']}" for step in steps))
        elif item["type"].endswith("_call_output") and (call := self._answered(item["call_id"])):
            self._outcome(call, text_of(item["output"]))

    def _outcome(self, call: Fields, output: str) -> None:
        if "memloop" in f"{call.get('namespace')} {call['name']}":
            self._note_receipts(output)
        elif re.search(_APPLIED, output):  # the only sign of an edit in versions such as 0.104
            patch = text_of(call.get("input")) or call["arguments"].replace("\\n", "\n")
            for part in re.split(r"(?m)^(?=\*\*\* \w+ File)", patch.replace("\\\\", "\\")):
                for path in patched_files(part):
                    self._edited(path, _added(part))
        elif "arguments" in call and (code := re.search(_EXIT_CODE, output)):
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


def _added(patch: object) -> str:
    return "\n".join(re.findall(r"(?m)^\+(.*)", text_of(patch)))
