"""Gemini CLI."""

import os
import re

from memloop.base import Any
from memloop.hosts.base import Binding, Hook, Host

_EDITING_TOOLS = ("write_file", "replace")
_SHELL = "run_shell_command"
_SUMMARY = b'"text":"<state_snapshot>'
_SUMMARY_AFTER_THOUGHTS = b"\\n<state_snapshot>"
_MOST_READ = 8 * 2**20
_AROUND_THE_OUTPUT = r"(?m)^(?:Output: |(?:Exit Code|Process Group PGID): \d+$|</?untrusted\w*>$)"


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    shell_variable = "GEMINI_CLI"
    hooks_file = ".gemini/settings.json"
    servers_file = hooks_file
    bindings = (
        Binding("SessionStart", Hook.SESSION_START),
        Binding("BeforeAgent", Hook.USER_PROMPT_SUBMIT),
        Binding("BeforeTool", Hook.PRE_TOOL_USE, _SHELL),
        Binding("AfterTool", Hook.POST_TOOL_USE, "|".join(["read_file", *_EDITING_TOOLS, _SHELL])),
        Binding("PreCompress", Hook.PRE_COMPACT),
        Binding("AfterAgent", Hook.STOP),
    )
    timeout = 60_000
    editing_tools = _EDITING_TOOLS
    shell_tools = (_SHELL,)
    last_reply_field = "prompt_response"
    instruction_files = ("GEMINI.md",)
    loses_the_brief = True

    def translated(self, payload: dict[str, Any]) -> dict[str, Any]:
        given, response = payload.get("tool_input"), payload.get("tool_response")
        if isinstance(given, dict) and isinstance(folder := given.get("dir_path"), str):
            payload = {**payload, "cwd": os.path.join(str(payload.get("cwd", "")), folder)}
        if payload.get("tool_name") != _SHELL or not isinstance(response, dict):
            return payload
        said = str(response.get("llmContent"))
        failure = re.search(r"(?m)^Exit Code: ([1-9]\d{0,9})", said)
        if failure:
            told = {"stdout": re.sub(_AROUND_THE_OUTPUT, "", said), "exit_code": int(failure[1])}
        else:
            told = {"stdout": said.removeprefix("Output: ")}
        return {**payload, "tool_response": told}

    def has_compacted(self, transcript: str, offset: int) -> bool:
        """Look in the transcript, as the hook comes whether or not a compression follows."""
        with open(transcript, "rb") as file:
            file.seek(max(offset, os.path.getsize(transcript) - _MOST_READ))
            lines = [line for line in file if b"<state_snapshot>" in line]
        from_user = (
            line
            for line in lines
            if (b'"type":"user"' in line and b'"functionResponse"' not in line)
            or line.startswith(b'{"$set"')
        )
        return any(_SUMMARY in line or _SUMMARY_AFTER_THOUGHTS in line for line in from_user)

    def refusal(self, reason: str, message: str) -> dict[str, Any]:
        return {"decision": "deny", "reason": reason.replace("&lt;", "‹"), "systemMessage": message}

    def continuation(self, reason: str, message: str) -> dict[str, Any]:
        return self.refusal(reason, message)

    def reply(self, hook: Hook, context: str, message: str) -> dict[str, Any]:
        # It escapes every `<`, so a tag that memloop has escaped would look like a real one.
        return super().reply(hook, context.replace("&lt;", "‹"), message)


HOST = Gemini()
