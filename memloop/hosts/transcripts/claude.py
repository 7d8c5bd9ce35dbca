"""Claude Code's transcripts: `projects/FOLDER/SESSION.jsonl` in its configuration folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from memloop.hosts.claude import HOST, projects_folder
from memloop.hosts.transcripts.base import BaseReader, files_below, text_of
from memloop.model.past import Said
from memloop.records import TYPE_CHECKING

if TYPE_CHECKING:
    from memloop.hosts.transcripts.lines import Fields

_REJECTED = "The user doesn't want to proceed"
_FEEDBACK = "the user said:"
_SUMMARY_END = "If you need specific details from before compaction"
_UUID_LENGTH = 36


class Reader(BaseReader):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        # A resumed session's first records can carry the id of the one before it.
        name = os.path.basename(path).removesuffix(".jsonl")
        if len(name) == _UUID_LENGTH and name.count("-") == 4:
            self.id = name

    @staticmethod
    def transcripts() -> Iterator[str]:
        found = files_below(projects_folder(), ".jsonl")
        return (path for path in found if "subagents" not in path.split(os.sep)[-3:])

    def _take(self, record: Fields) -> None:
        kind = record["type"]
        if kind == "custom-title":
            self.title = text_of(record["customTitle"])
        elif kind in ("user", "assistant", "attachment"):
            if record.get("isSidechain"):
                self.is_subagent = not self.is_understood
                return
            self._locate(record)
            if kind == "attachment":
                self._attachment(record["attachment"])
                return
            content = record["message"]["content"]
            self.is_understood = self.is_understood or bool(text_of(content))
            self.is_subagent = False
            (self._user if kind == "user" else self._assistant)(record, content)

    def _locate(self, record: Fields) -> None:
        self.id = self.id or text_of(record.get("sessionId"))
        self._at(record.get("uuid"), record.get("timestamp"))
        self._move_to(record.get("cwd"))
        if (branch := text_of(record.get("gitBranch"))) not in ("", "HEAD"):
            self.branch = branch

    def _attachment(self, attachment: Fields) -> None:
        """Take a queued prompt. Other attachments are the host's and the hooks'."""
        if attachment["type"] == "queued_command" and _is_from_a_person(attachment):
            self._say(Said.PROMPT, text_of(attachment["prompt"]))

    def _assistant(self, record: Fields, content: str | list[Fields]) -> None:
        if record.get("isApiErrorMessage") or record["message"].get("model") == "<synthetic>":
            return
        self._say(Said.REPLY, text_of(content))
        for block in _blocks(content, "tool_use"):
            self._call(block["id"], block)

    def _user(self, record: Fields, content: str | list[Fields]) -> None:
        for block in _blocks(content, "tool_result"):
            self._result(record, block)
        text = text_of(content)
        if record.get("isCompactSummary"):
            self._say(
                Said.SUMMARY, (text.partition("Summary:\n")[2] or text).partition(_SUMMARY_END)[0]
            )
        elif text and not record.get("isMeta") and _is_from_a_person(record):
            self._open_calls.clear()  # their turn is over, so no result will come
            self._say(Said.PROMPT, _as_typed(text))

    def _result(self, record: Fields, block: Fields) -> None:
        call = self._answered(block["tool_use_id"])
        output = text_of(block.get("content"))
        failed = bool(block.get("is_error"))
        if failed and (record.get("toolDenialKind") or output.startswith(_REJECTED)):
            feedback = output.partition(_FEEDBACK)[2].partition("\n\nNote: ")[0]
            self._say(Said.PROMPT, text_of(record.get("userFeedback")) or feedback)
            return
        if not failed and isinstance(details := record.get("toolUseResult"), dict):
            self._say(Said.PLAN, text_of(details.get("plan")))
            for question, answer in dict(details.get("answers") or {}).items():
                self._say(Said.PROMPT, f"Asked “{question}”: {answer}")
        if call:
            self._outcome(call["name"], call["input"], output, failed)

    def _outcome(self, tool: str, given: Fields, output: str, failed: bool) -> None:
        if tool in HOST.shell_tools and not output.startswith("<tool_use_error>"):
            if output.startswith("Exit code "):
                output = output.partition("\n")[2]
            self._ran(given["command"], output, failed=failed)
        elif tool in HOST.editing_tools and not failed:
            self._edited(given.get("file_path") or given["notebook_path"])
        elif "memloop" in tool:
            self._note_receipts(output)


def _blocks(content: str | list[Fields], kind: str) -> list[Fields]:
    return [] if isinstance(content, str) else [b for b in content if b.get("type") == kind]


def _is_from_a_person(record: Fields) -> bool:
    origin = record.get("origin") or {}
    return bool(origin.get("kind", "human") == "human")


def _as_typed(text: str) -> str:
    """Turn the tags of a slash command or a `!command` back into what was typed."""
    if text.startswith(("[Request interrupted by user", "<task-notification>")):
        return ""
    if text.startswith("<bash-input>"):
        return "!" + _inside("bash-input", text)
    if not text.startswith(("<command-name>", "<command-message>")):
        return text
    arguments = _inside("command-args", text)
    is_built_in = text.startswith("<command-name>")
    return "" if is_built_in and not arguments else f"{_inside('command-name', text)} {arguments}"


def _inside(tag: str, text: str) -> str:
    found = re.search(f"(?s)<{tag}>(.*?)</{tag}>", text)
    return found[1] if found else ""
