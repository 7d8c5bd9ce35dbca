"""Claude Code's transcripts: `projects/FOLDER/SESSION.jsonl` in its configuration folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from memloop.hosts.claude import HOST
from memloop.hosts.transcripts import base
from memloop.hosts.transcripts.base import ODD_SHAPE, BaseReader, Fields, new_lines, text_of
from memloop.model import Said
from memloop.places.sources import claude_folder
from memloop.text import speakers

_REJECTED = "The user doesn't want to proceed"
_FEEDBACK = "the user said:"
_SUMMARY_END = "If you need specific details from before compaction"
_UUID_LENGTH = 36
_INTERRUPTED = "[Request interrupted by user"
_FOR_SCRIPTS = ("sdk-cli", "sdk-py")  # front ends mostly use the SDK for TypeScript
_LOOK_BACK = 2**17  # bytes


class Reader(BaseReader):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._said_by: dict[str, int] = {}  # how many passages there were after each record
        self._last_prompt = 0  # how many there were after the latest prompt
        self._is_linked = False  # whether its records name their parents
        # A resumed session's first records can carry the id of the one before it.
        name = os.path.basename(path).removesuffix(".jsonl")
        if len(name) == _UUID_LENGTH and name.count("-") == 4:
            self.id = name

    @staticmethod
    def transcripts() -> Iterator[str]:
        return base.files_below(os.path.join(claude_folder(), "projects"), ".jsonl")

    def _take(self, record: Fields) -> None:
        kind = record["type"]
        if record.get("isSidechain"):
            self.is_subagent = not self.is_understood
            self._move_to(record.get("cwd") if self.is_subagent else None)
            return
        try:
            if kind == "custom-title":
                self.title = text_of(record["customTitle"])
            elif kind in ("user", "assistant", "attachment"):
                self._message(kind, record)
        finally:
            self._is_linked = self._is_linked or record.get("parentUuid") in self._said_by
            if id := text_of(record.get("uuid")):
                self._said_by[id] = len(self.passages)

    def _message(self, kind: str, record: Fields) -> None:
        self._locate(record)
        if kind == "attachment":
            self._attachment(record["attachment"])
            return
        content = record["message"]["content"]
        self.is_understood = self.is_understood or bool(text_of(content))
        self.is_subagent = False
        (self._user if kind == "user" else self._assistant)(record, content)

    def _follow(self, record: Fields) -> None:
        """Take back the turns after a prompt's parent, which are there if the user rewound."""
        if "parentUuid" not in record:
            return
        parent = record["parentUuid"]
        if parent in self._said_by or (parent is None and self._is_linked):
            kept = self._said_by.get(parent, 0)
            if kept < self._last_prompt:
                self._rewind_to(kept)
        elif self._started_at and not self._is_in_last_turn(parent):
            self.rewinds_past_offset = True

    def _is_in_last_turn(self, id: str | None) -> bool:
        """Tell whether a record is shortly before the offset, with no prompt after it."""
        earlier = Reader(self.path)
        for record, start, _ in base.records(self.path, max(self._started_at - _LOOK_BACK, 0)):
            if start >= self._started_at:
                break
            with suppress(*ODD_SHAPE):
                earlier._take(record)
        return earlier._said_by.get(id or "", -1) >= earlier._last_prompt

    def _locate(self, record: Fields) -> None:
        self.id = self.id or text_of(record.get("sessionId"))
        self._at(record.get("uuid"), record.get("timestamp"))
        self._move_to(record.get("cwd"))
        if (branch := text_of(record.get("gitBranch"))) not in ("", "HEAD"):
            self.branch = branch

    def _attachment(self, attachment: Fields) -> None:
        """Take a queued prompt. Other attachments are the host's and the hooks'."""
        if attachment["type"] != "queued_command":
            return
        if _is_from_a_person(attachment):
            self._hear(text_of(attachment["prompt"]))
        else:
            self.not_typed.append(text_of(attachment["prompt"]))

    def _assistant(self, record: Fields, content: str | list[Fields]) -> None:
        if record.get("isApiErrorMessage") or record["message"].get("model") == "<synthetic>":
            return
        self._say(Said.REPLY, text_of(content))
        if record["message"].get("stop_reason") == "end_turn":
            self.is_turn_over = True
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
        elif text and _is_from_a_person(record):
            self._prompt(record, text)
        elif text:
            self.not_typed.append(text)

    def _prompt(self, record: Fields, text: str) -> None:
        self._open_calls.clear()  # their turn is over, so no result will come
        if text.startswith(_INTERRUPTED):
            self.is_turn_over = True
            return
        if speakers.heard(text).text:
            self._follow(record)
        if self._hear(text):
            self._last_prompt = len(self.passages)
            is_for_scripts = record.get("entrypoint") in _FOR_SCRIPTS
            self.is_headless = is_for_scripts and not speakers.has_preamble(text)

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
                self._say(Said.PROMPT, f"{speakers.ANSWER}{question}”: {answer}")
        if call:
            self._outcome(call["name"], call["input"], output, failed)

    def _outcome(self, tool: str, given: Fields, output: str, failed: bool) -> None:
        if tool in HOST.shell_tools and not output.startswith("<tool_use_error>"):
            if output.startswith("Exit code "):
                output = output.partition("\n")[2]
            self._ran(given["command"], output, failed=failed)
        elif tool in HOST.editing_tools and not failed:
            self._edited(given.get("file_path") or given["notebook_path"], new_lines(given))
        elif "memloop" in tool:
            self._note_receipts(output)


def _blocks(content: str | list[Fields], kind: str) -> list[Fields]:
    return [] if isinstance(content, str) else [b for b in content if b.get("type") == kind]


def _is_from_a_person(record: Fields) -> bool:
    if record.get("isMeta") or record.get("turnOrigin") == "scheduled":
        return False
    origin = record.get("origin") or {}
    return bool(origin.get("kind", "human") == "human")
